#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace cuconform {

// IEEE binary16. _Float16 would tie the project to newer compilers than its users have.
class Half {
 public:
  explicit Half(double value) : bits_(magnitude_bits(std::abs(value))) {
    if (std::signbit(value)) bits_ |= sign_bit;
  }

  explicit operator double() const {
    const int exponent = (bits_ & infinity) >> 10;
    const int fraction = bits_ & 0x3FF;
    double magnitude = exponent == 0 ? fraction : (fraction + 0x400) * double(1 << (exponent - 1));
    if ((bits_ & infinity) == infinity)
      magnitude = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return magnitude * ((bits_ & sign_bit) == 0 ? 0x1p-24 : -0x1p-24);
  }

 private:
  static constexpr std::uint16_t sign_bit = 0x8000;
  static constexpr std::uint16_t infinity = 0x7C00;

  static std::uint16_t magnitude_bits(double magnitude) {
    if (std::isnan(magnitude)) return infinity | 0x200;
    if (magnitude >= 65520) return infinity;
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    // A significand that rounds up to 2 carries into the exponent by itself.
    const auto significand = std::lrint(std::ldexp(magnitude, 10 - exponent));
    return static_cast<std::uint16_t>(((exponent + 14L) << 10) + significand);
  }

  std::uint16_t bits_;
};

}  // namespace cuconform
