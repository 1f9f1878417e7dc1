#include "harness/execute/conditions/stream_conditions.hpp"

#include <bit>
#include <thread>

#include "harness/execute/image.hpp"

namespace cuconform {

CUstream_st* default_stream(StreamKind kind) {
  return std::bit_cast<CUstream_st*>(static_cast<Index>(kind));
}

// The operands are poison until the stream goes on, which work on any other stream would read.
void StreamConditions::before_the_arguments(std::byte* operands, Index bytes) {
  if (scheduling_.promise != Promise::stream_order) return;
  std::byte* const kept = spare_.reserve(bytes);
  if (bytes > 0) {
    gpu_.copy(kept, operands, bytes, own_);
    gpu_.fill(operands, poison, bytes, own_);
  }
  gpu_.wait_for(own_);
  blocked_.emplace(gpu_, own_, scheduling_.seconds_blocked);
  if (bytes > 0) gpu_.copy(operands, kept, bytes, own_);
}

void StreamConditions::before_the_call() {
  if (scheduling_.promise == Promise::own_stream) {
    std::byte* const other = spare_.reserve(Buffer::most_kept);
    for (Index i = 0; i < scheduling_.default_stream_delay; ++i)
      gpu_.clear(other, Buffer::most_kept, default_stream());
  }
  if (scheduling_.condition == Condition::blocked_default_stream)
    blocked_.emplace(gpu_, default_stream(), scheduling_.seconds_blocked);
  if (blocked_) blocked_->prove();
}

// Whatever the call has put on another stream gets ahead first.
void StreamConditions::after_the_call() {
  if (scheduling_.promise != Promise::stream_order) return;
  std::this_thread::sleep_for(std::chrono::microseconds(200));
  gpu_.wait_for(default_stream());
  blocked_.reset();
}

void StreamConditions::after_the_download() {
  blocked_.reset();
  if (scheduling_.promise == Promise::own_stream || scheduling_.blocks_a_stream())
    gpu_.wait_for(default_stream());
}

}  // namespace cuconform
