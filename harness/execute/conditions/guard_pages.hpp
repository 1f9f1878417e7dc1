#pragma once

#include <deque>

#include "harness/execute/image.hpp"
#include "harness/platform/gpu.hpp"

namespace cuconform {

// Gives each operand and workspace of a case memory of its own, with one end against pages that are
// not mapped. A stray access there is fatal, even a read whose value is never used.
class GuardPages {
 public:
  GuardPages(const GpuContext& gpu, CUstream_st* stream) : gpu_(gpu), stream_(stream) {}

  // Forgets the last case's places, and keeps their memory. It finds places for this record's
  // operands, which lie in these blocks.
  void start_case(const Record& record, const Image& image, std::byte* device, std::byte* host);
  std::byte* place(bool on_host, Index bytes, Index alignment);
  // Where the library is to find what lies at this address in the blocks.
  std::byte* moved(std::byte* address) const;
  // From the blocks, and back to them.
  void copy_in() const;
  void copy_out() const;
  void release_above(Index bytes);

 private:
  struct Unmap {
    const GpuContext* gpu;  // null for the host's
    std::size_t bytes;
    void operator()(std::byte* start) const;
  };
  using Pages = std::unique_ptr<std::byte, Unmap>;
  struct Pool {
    std::deque<Pages> pages;
    std::size_t used = 0;
  };
  struct Piece {
    std::byte* in_block;
    std::byte* in_pages;
    Index bytes;
    bool on_host;
  };
  Pages map(bool on_host, Index bytes) const;
  void copy(const Piece& piece, std::byte* to, const std::byte* from) const;

  const GpuContext& gpu_;
  CUstream_st* stream_;
  std::array<Pool, 2> pools_;  // the GPU's, and the host's
  std::vector<Piece> pieces_;
  bool at_the_end_ = false;
};

}  // namespace cuconform
