#include "harness/execute/device/memory_pool.hpp"

namespace cuconform {

std::shared_ptr<std::byte> MemoryPool::take(Index bytes) {
  using namespace std::chrono_literals;
  bytes = FirstFit::aligned(bytes);
  std::unique_lock in_line(queue_);
  std::unique_lock lock(mutex_);
  const auto fits = [&] { return used_.room_for(bytes) + bytes <= size_; };
  const auto must_grow = [&] { return !fits() && (bytes > size_ || size_ < limit_); };
  if (!fits() && !must_grow()) {
    // Smaller blocks may overtake it for a while, or one slow case would hold up every lane.
    in_line.unlock();
    if (!released_.wait_for(lock, 2s, fits)) {
      lock.unlock();
      in_line.lock();
      lock.lock();
    }
  }
  const bool grows = must_grow();
  released_.wait(lock, [&] { return (fits() && !grows) || used_.empty(); });
  if (grows || !fits()) {
    // A run with only a few large cases need not take it all.
    const Index wanted = size_ == 0 && bytes <= limit_ / 16 ? limit_ / 16 : std::max(bytes, limit_);
    size_ = 0;
    start_ = memory_.reserve(wanted);
    size_ = wanted;
  }
  const Index offset = used_.room_for(bytes);
  used_.take(offset, bytes);
  return {start_ + offset, [this, offset](std::byte*) { release(offset); }};
}

void MemoryPool::release(Index offset) {
  const std::scoped_lock lock(mutex_);
  used_.release(offset);
  if (used_.empty() && size_ > limit_) {
    memory_.release_above(0);
    size_ = 0;
  }
  released_.notify_all();
}

}  // namespace cuconform
