#include "harness/execute/conditions/blocked_stream.hpp"

namespace cuconform {

BlockedStream::BlockedStream(const GpuContext& gpu, CUstream_st* stream, double seconds)
    : gpu_(gpu),
      stream_(stream),
      deadline_(std::chrono::steady_clock::now() +
                std::chrono::duration_cast<std::chrono::steady_clock::duration>(
                    std::chrono::duration<double>(seconds))) {
  using Wait = std::pair<std::future<void>, std::chrono::steady_clock::time_point>;
  auto wait = std::make_unique<Wait>(blocking_.get_future(), deadline_);
  gpu.run_on_the_host(
      stream,
      [](void* handed_over) {
        const std::unique_ptr<Wait> own(static_cast<Wait*>(handed_over));
        own->first.wait_until(own->second);
      },
      wait.get());
  std::ignore = wait.release();
}

void BlockedStream::prove() const {
  if (!gpu_.is_busy(stream_) || std::chrono::steady_clock::now() >= deadline_) throw NotBlocked();
}

}  // namespace cuconform
