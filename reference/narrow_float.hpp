// The kernels include this, so it has the compiler's built-in functions for the C++ library's.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

namespace cuconform {

// Rounds to nearest even. _Float16 would tie the project to newer compilers than its users have.
// A format without infinity saturates, and has one NaN: all bits set.
template <class Bits, int fraction_bits, bool has_infinity = true>
class NarrowFloat {
 public:
  explicit NarrowFloat(double value)
      : bits_(static_cast<Bits>(magnitude_bits(__builtin_fabs(value)) +
                                (bits_of(value) < 0 ? sign_bit : 0))) {}

  explicit operator double() const {
    const long bits = bits_ % sign_bit;
    const long exponent = bits < one ? 0 : bits / one - 1;
    double magnitude = static_cast<double>(bits - exponent * one) *
                       two_to_the(exponent + min_exponent - fraction_bits);
    if (has_infinity && bits == overflow) magnitude = __builtin_inf();
    if (bits > overflow) magnitude = __builtin_nan("");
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
    __builtin_memcpy(&power, &bits, sizeof power);
    return power;
  }
  static long bits_of(double value) {
    long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
  }

  static long magnitude_bits(double magnitude) {
    if (__builtin_isnan(magnitude) != 0) return overflow + (has_infinity ? one / 2 : 1);
    if (magnitude > 0x1p200) return overflow;
    const long own = (bits_of(magnitude) >> 52) - 1023;
    const long exponent = own > min_exponent ? own : min_exponent;
    // A significand that rounds up to 2 carries into the exponent by itself.
    const double significand = __builtin_rint(magnitude * two_to_the(fraction_bits - exponent));
    const long bits = (exponent - min_exponent) * one + static_cast<long>(significand);
    return bits < overflow ? bits : overflow;
  }

  Bits bits_;
};

using Half = NarrowFloat<uint16_t, 10>;

using Bfloat16 = NarrowFloat<uint16_t, 7>;

using Float8E4M3 = NarrowFloat<uint8_t, 3, false>;

using Float8E5M2 = NarrowFloat<uint8_t, 2>;

}  // namespace cuconform
