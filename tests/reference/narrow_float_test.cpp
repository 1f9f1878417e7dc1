#include "reference/narrow_float.hpp"

#include <gtest/gtest.h>

#include <bit>

namespace cuconform {
namespace {

// Every pattern comes back as it was, and a value halfway to the next goes to the even one.
template <class Float, class Bits>
void expect_format(double one_ulp, double smallest, double largest) {
  const auto value_of = [](unsigned bits) {
    return static_cast<double>(std::bit_cast<Float>(static_cast<Bits>(bits)));
  };
  const auto bits_of = [](double value) -> unsigned { return std::bit_cast<Bits>(Float(value)); };
  unsigned bits = 0;
  for (; value_of(bits) < largest; ++bits) {
    ASSERT_EQ(bits_of(value_of(bits)), bits);
    ASSERT_EQ(bits_of((value_of(bits) + value_of(bits + 1)) / 2), bits + bits % 2);
    ASSERT_EQ(static_cast<double>(Float(-value_of(bits))), -value_of(bits));
  }
  EXPECT_EQ(value_of(bits), largest);
  EXPECT_EQ(value_of(1), smallest);
  EXPECT_EQ(value_of(bits_of(1) + 1), 1 + one_ulp);
  EXPECT_TRUE(std::isnan(value_of(bits_of(NAN))));
}

TEST(NarrowFloat, HasThePublishedFormats) {
  expect_format<Half, std::uint16_t>(0x1p-10, 0x1p-24, 65504);
  expect_format<Bfloat16, std::uint16_t>(0x1p-7, 0x1p-133, 0x1.FEp127);
  expect_format<Float8E4M3, std::uint8_t>(0x1p-3, 0x1p-9, 448);
  expect_format<Float8E5M2, std::uint8_t>(0x1p-2, 0x1p-16, 57344);
}

TEST(NarrowFloat, OverflowsToInfinityOrSaturates) {
  EXPECT_EQ(static_cast<double>(Half(65520)), HUGE_VAL);
  EXPECT_EQ(static_cast<double>(Bfloat16(-1e300)), -HUGE_VAL);
  EXPECT_EQ(static_cast<double>(Float8E4M3(1e6)), 448);
}

}  // namespace
}  // namespace cuconform
