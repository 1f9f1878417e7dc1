#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace cuconform {

// Rounds to nearest even. _Float16 would tie the project to newer compilers than its users have.
// A format without infinity saturates, and has one NaN: all bits set.
template <class Bits, int fraction_bits, bool has_infinity = true>
class NarrowFloat {
 public:
  explicit NarrowFloat(double value)
      : bits_(static_cast<Bits>(magnitude_bits(std::abs(value)) +
                                (std::signbit(value) ? sign_bit : 0))) {}

  explicit operator double() const {
    const long bits = bits_ % sign_bit;
    const long exponent = std::max(bits / one - 1, 0L);
    double magnitude = static_cast<double>(bits - exponent * one) *
                       two_to_the(exponent + min_exponent - fraction_bits);
    if (has_infinity && bits == overflow) magnitude = HUGE_VAL;
    if (bits > overflow) magnitude = std::numeric_limits<double>::quiet_NaN();
    return bits_ < sign_bit ? magnitude : -magnitude;
  }

 private:
  static constexpr long one = 1L << fraction_bits;
  static constexpr long sign_bit = 1L << (8 * sizeof(Bits) - 1);
  static constexpr long overflow = sign_bit - (has_infinity ? one : 2);
  static constexpr int min_exponent = 2 - sign_bit / one / 2;

  // ldexp and ilogb would take most of a case's time, and reproducers have no std::bit_cast.
  static double two_to_the(long exponent) {
    const long bits = (exponent + 1023) << 52;
    double power = 0;
    std::memcpy(&power, &bits, sizeof power);
    return power;
  }
  static long exponent_of(double magnitude) {
    long bits = 0;
    std::memcpy(&bits, &magnitude, sizeof bits);
    return (bits >> 52) - 1023;
  }

  static long magnitude_bits(double magnitude) {
    if (std::isnan(magnitude)) return overflow + (has_infinity ? one / 2 : 1);
    if (magnitude > 0x1p200) return overflow;
    const long exponent = std::max<long>(exponent_of(magnitude), min_exponent);
    // A significand that rounds up to 2 carries into the exponent by itself.
    const long significand = std::lrint(magnitude * two_to_the(fraction_bits - exponent));
    return std::min((exponent - min_exponent) * one + significand, overflow);
  }

  Bits bits_;
};

using Half = NarrowFloat<std::uint16_t, 10>;

using Bfloat16 = NarrowFloat<std::uint16_t, 7>;

using Float8E4M3 = NarrowFloat<std::uint8_t, 3, false>;

using Float8E5M2 = NarrowFloat<std::uint8_t, 2>;

}  // namespace cuconform
