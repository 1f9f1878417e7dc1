#include "harness/commands/audit/preload/sampler.hpp"

#include <gtest/gtest.h>

namespace cuconform::test {
namespace {

TEST(Sampler, FirstCallsComeBeforeTheBudgetAndSamplesWithinIt) {
  using exchange::Wish;
  using std::chrono::seconds;
  preload::Sampler sampler;
  const auto start = preload::Sampler::Clock::now();
  sampler.spend(seconds(4));
  EXPECT_EQ(sampler.wish(0, 0, start + seconds(100)), Wish::check);
  EXPECT_EQ(sampler.wish(2, 1, start + seconds(100)), Wish::count);
  EXPECT_EQ(sampler.wish(2, 1, start + seconds(160)), Wish::check);
  EXPECT_EQ(sampler.wish(30, 2, start + seconds(160)), Wish::count);
  EXPECT_EQ(sampler.wish(30, 2, start + seconds(210)), Wish::check_if_idle);
  sampler.spend(seconds(40));
  EXPECT_EQ(sampler.wish(0, 0, start + seconds(210)), Wish::count);
}

}  // namespace
}  // namespace cuconform::test
