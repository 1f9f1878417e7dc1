#include "reference/random.hpp"

#include <Random123/philox.h>

#include <algorithm>

namespace cuconform {
namespace {

[[gnu::always_inline]] inline auto philox_block(std::uint64_t number, std::uint64_t member,
                                                std::uint64_t seed, std::uint64_t stream) {
  return r123::Philox4x64()({{number, member, 0, 0}}, {{seed, stream}});
}

}  // namespace

void Random::refill() {
  // A processor works on several blocks at once. A short stream must not pay for many.
  made_ = std::clamp<std::size_t>(4 * blocks_, 4, made_bits_.size());
  for (std::size_t at = 0; at < made_; at += 4) {
    const auto block = philox_block(blocks_ + at / 4, member_, seed_, stream_);
    for (std::size_t i = 0; i < 4; ++i) made_bits_[at + i] = block[i];
  }
  blocks_ += made_ / 4;
  used_ = 0;
}

void Random::fill_uniform(std::span<double> values) {
  std::size_t at = 0;
  while (at < values.size() && used_ < made_) values[at++] = uniform();
  while (at + 4 <= values.size())
    for (const std::uint64_t word : philox_block(blocks_++, member_, seed_, stream_))
      values[at++] = uniform_from(word);
  while (at < values.size()) values[at++] = uniform();
}

}  // namespace cuconform
