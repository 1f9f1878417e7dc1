#include "reference/random.hpp"

#include <Random123/philox.h>

#include <algorithm>

namespace cuconform {

void Random::refill() {
  // A processor works on several blocks at once. A short stream must not pay for many.
  made_ = std::clamp<std::size_t>(4 * blocks_, 4, made_bits_.size());
  for (std::size_t at = 0; at < made_; at += 4) {
    const auto block = r123::Philox4x64()({{blocks_ + at / 4, member_, 0, 0}}, {{seed_, stream_}});
    for (std::size_t i = 0; i < 4; ++i) made_bits_[at + i] = block[i];
  }
  blocks_ += made_ / 4;
  used_ = 0;
}

void Random::fill_uniform(std::span<double> values) {
  while (!values.empty()) {
    if (used_ == made_) refill();
    const std::size_t count = std::min(values.size(), made_ - used_);
    for (std::size_t i = 0; i < count; ++i) values[i] = uniform_from(made_bits_[used_ + i]);
    used_ += count;
    values = values.subspan(count);
  }
}

}  // namespace cuconform
