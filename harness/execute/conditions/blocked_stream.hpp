#pragma once

#include <chrono>
#include <future>

#include "harness/platform/gpu.hpp"

namespace cuconform {

// The stream got free before the call could start, which only a stalled host brings about.
struct NotBlocked : std::runtime_error {
  NotBlocked()
      : std::runtime_error("the host was too slow to keep a stream blocked for the call") {}
};

// While it lives, nothing more runs on the stream. A call may rightly wait for that stream, so the
// block also ends by itself after so many seconds.
class BlockedStream {
 public:
  BlockedStream(const GpuContext& gpu, CUstream_st* stream, double seconds);

  // Throws NotBlocked unless the driver says that the stream is still waiting.
  void prove() const;

 private:
  const GpuContext& gpu_;
  CUstream_st* stream_;
  std::chrono::steady_clock::time_point deadline_;
  std::promise<void> blocking_;  // its end is the sign to go on
};

}  // namespace cuconform
