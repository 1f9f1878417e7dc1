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

}  // namespace cuconform
