#include "harness/execute/device/memory_pool.hpp"

namespace cuconform {

std::shared_ptr<std::byte> MemoryPool::take(Index bytes) {
  bytes = FirstFit::aligned(bytes);
  const std::scoped_lock in_line(queue_);
  std::unique_lock lock(mutex_);
  const auto fits = [&] { return used_.room_for(bytes) + bytes <= size_; };
  if (!fits()) {
    const Index wanted = std::max(bytes, std::min(2 * (used_.room_for(bytes) + bytes), limit_));
    const bool grows = wanted > size_;
    released_.wait(lock, [&] { return grows ? used_.empty() : fits(); });
    if (grows) {
      size_ = 0;
      start_ = memory_.reserve(wanted);
      size_ = wanted;
    }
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
