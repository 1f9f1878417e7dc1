#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "reference/type.hpp"

namespace cuconform {

// A counter-based stream, so any member of a batch can be made alone. Only integer and exactly
// rounded operations are used: the bits are the same on every machine.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream, std::uint64_t member)
      : seed_(seed), stream_(stream), member_(member) {}

  std::uint64_t bits() {
    if (used_ == made_) refill();
    return made_bits_[used_++];
  }
  // From 0 to count - 1.
  Index below(Index count) {
    return static_cast<Index>(bits() % static_cast<std::uint64_t>(count));
  }
  // In [-1, 1).
  double uniform() { return uniform_from(bits()); }
  // The same for each in turn.
  void fill_uniform(std::span<double> values);
  // Close to standard normal, without libm: a sum of twelve uniform numbers.
  double normal() {
    double sum = 0;
    for (int i = 0; i < 12; ++i) sum += uniform();
    return sum / 2;
  }

 private:
  static double uniform_from(std::uint64_t bits) {
    return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
  }
  void refill();

  std::uint64_t seed_;
  std::uint64_t stream_;
  std::uint64_t member_;
  std::uint64_t blocks_ = 0;
  std::array<std::uint64_t, 64> made_bits_{};
  std::size_t made_ = 0;
  std::size_t used_ = 0;
};

}  // namespace cuconform
