#include "harness/timing/change.hpp"

#include <gtest/gtest.h>

#include "reference/random.hpp"

namespace cuconform::test {
namespace {

Timing around(double microseconds, double spread, std::uint64_t seed = 0) {
  Random random(seed, 0, 0);
  Timing timing;
  for (Index round = 0; round < timing_rounds; ++round)
    timing.samples_us.push_back(microseconds *
                                (1 + spread * static_cast<double>(random.bits() % 1000) / 1000));
  return timing;
}

Speed speed_of(const Timing& base, const Timing& now) {
  return change_in_speed(base, now, {}).speed;
}

TEST(SpeedChange, NamesEachKind) {
  EXPECT_EQ(speed_of(around(100, 0.02), around(115, 0.02, 1)), Speed::slower);
  EXPECT_EQ(speed_of(around(115, 0.02), around(100, 0.02, 1)), Speed::faster);
  EXPECT_EQ(speed_of(around(100, 0.02), around(101, 0.02, 1)), Speed::same);
  EXPECT_EQ(speed_of(around(100, 0.8), around(100, 0.8, 1)), Speed::unsure);
}

TEST(SpeedChange, IgnoresAFewMicroseconds) {
  EXPECT_EQ(speed_of(around(8, 0.02), around(10, 0.02, 1)), Speed::same);
  EXPECT_EQ(change_in_speed(around(8, 0.02), around(10, 0.02, 1), {5, 0}).speed, Speed::slower);
}

TEST(SpeedChange, OutlastsOneDisturbedRound) {
  Timing base = around(100, 0.01);
  base.samples_us[3] = 900;
  EXPECT_EQ(speed_of(base, around(115, 0.01, 1)), Speed::slower);
  EXPECT_EQ(speed_of(around(100, 0.01, 1), base), Speed::same);
}

TEST(SpeedChange, ShowsOnlyAGreatChangeWithUnderThreeSamples) {
  const Timing few{.samples_us = {100, 100}};
  EXPECT_EQ(speed_of(few, around(100, 0.01)), Speed::unsure);
  EXPECT_EQ(speed_of(few, around(150, 0.01)), Speed::unsure);
  EXPECT_EQ(speed_of(few, around(300, 0.01)), Speed::slower);
}

TEST(SpeedChange, AllowsForTheClocksAndNoMore) {
  Timing base = around(100, 0.01);
  base.gpu.sm_mhz = 2000;
  for (const auto& [microseconds, speed] : {std::pair{400, Speed::unsure}, {450, Speed::slower}}) {
    Timing now = around(microseconds, 0.01, 1);
    now.gpu.sm_mhz = 500;
    EXPECT_EQ(speed_of(base, now), speed);
  }
}

TEST(SpeedChange, HasAnIntervalThatHoldsTheTruthAsOftenAsItSays) {
  int held = 0;
  for (std::uint64_t trial = 0; trial < 2000; ++trial) {
    const SpeedChange change =
        change_in_speed(around(100, 0.3, 2 * trial), around(110, 0.3, 2 * trial + 1), {});
    held += change.low <= 1.1 && 1.1 <= change.high ? 1 : 0;
  }
  EXPECT_NEAR(held / 2000.0, 0.96, 0.02);
}

}  // namespace
}  // namespace cuconform::test
