#pragma once

#include <mutex>
#include <shared_mutex>

#include "harness/model/cases/scheduling.hpp"

namespace cuconform {

// Lanes share the GPU, but a case that could disturb the others has it to itself.
class GpuTurn {
 public:
  explicit GpuTurn(const Scheduling& scheduling) {
    static std::mutex handle;
    if (scheduling.shared_handle) handle_ = std::unique_lock(handle);
    // Without the queue, the lanes that share would never let the other in.
    static std::mutex queue;
    static std::shared_mutex gpu;
    const std::scoped_lock in_line(queue);
    if (scheduling.needs_the_whole_gpu())
      alone_ = std::unique_lock(gpu);
    else
      shared_ = std::shared_lock(gpu);
  }

 private:
  std::unique_lock<std::mutex> handle_;
  std::unique_lock<std::shared_mutex> alone_;
  std::shared_lock<std::shared_mutex> shared_;
};

}  // namespace cuconform
