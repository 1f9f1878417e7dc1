#pragma once

#include <condition_variable>
#include <mutex>

#include "harness/platform/gpu.hpp"
#include "reference/first_fit.hpp"

namespace cuconform {

// The memory in which a worker's lanes keep their large cases. It is one allocation that grows with
// the demand, because every allocation stalls all lanes. A lane must hold only one block at a time.
class MemoryPool {
 public:
  // Without a GPU it is the host's memory. Lanes wait for room rather than pass the limit, unless
  // one block alone is larger.
  MemoryPool(const GpuContext* gpu, Index limit) : memory_(gpu, Memory::device), limit_(limit) {}

  // The device must have finished with a block when it is let go. Throws OutOfMemory.
  std::shared_ptr<std::byte> take(Index bytes);

 private:
  void release(Index offset);

  Buffer memory_;
  Index limit_;
  std::byte* start_ = nullptr;
  Index size_ = 0;
  FirstFit used_;
  std::mutex queue_;  // so that small blocks cannot keep a large one waiting for ever
  std::mutex mutex_;
  std::condition_variable released_;
};

}  // namespace cuconform
