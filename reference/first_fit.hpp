#pragma once

#include <map>

#include "reference/type.hpp"

namespace cuconform {

// The blocks in use in one stretch of memory.
class FirstFit {
 public:
  // As from cudaMalloc.
  static Index aligned(Index bytes) { return (std::max<Index>(bytes, 1) + 255) / 256 * 256; }

  // The lowest offset with room for so many bytes.
  Index room_for(Index bytes) const {
    Index offset = 0;
    for (const auto& [start, end] : blocks_) {
      if (start - offset >= aligned(bytes)) break;
      offset = end;
    }
    return offset;
  }
  void take(Index offset, Index bytes) { blocks_[offset] = offset + aligned(bytes); }
  void release(Index offset) { blocks_.erase(offset); }
  bool empty() const { return blocks_.empty(); }

 private:
  std::map<Index, Index> blocks_;
};

}  // namespace cuconform
