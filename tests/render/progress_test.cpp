#include "harness/render/progress.hpp"

#include <gmock/gmock.h>

namespace cuconform::test {
namespace {

// Ten lanes have finished 1,000 cases of 0.1 s each.
RunState steady_run(Index planned) {
  RunState run{.planned = planned, .done = 1000, .elapsed = 10};
  for (Index i = 0; i < run.done; ++i) run.activity.finished.add(0.1);
  return run;
}

RunState with_a_case_running(RunState run, double seconds) {
  run.activity.longest_running = "cusolverDnDsyevd/n=2051";
  run.activity.longest_seconds = seconds;
  return run;
}

TEST(ProgressLine, ExtrapolatesFromCasesOfSimilarCost) {
  EXPECT_EQ(progress_line(steady_run(3000)), "1000/3000 cases, 0 failing, about 20 s left");
  EXPECT_EQ(progress_line(steady_run(31000)), "1000/31000 cases, 0 failing, about 5 min left");
  EXPECT_EQ(progress_line(steady_run(1000)), "1000/1000 cases, 0 failing, none left");
}

TEST(ProgressLine, TakesThePaceOfAResumedRunFromItsNewCases) {
  RunState run = steady_run(8000);
  run.already_done = 5000;
  run.done += run.already_done;
  EXPECT_EQ(progress_line(run), "6000/8000 cases, 0 failing, about 20 s left");
}

TEST(ProgressLine, GivesNoTimeFromTheFirstFewCases) {
  EXPECT_EQ(progress_line({.planned = 100, .done = 2, .elapsed = 1}),
            "2/100 cases, 0 failing, time left unknown");
}

TEST(ProgressLine, GivesNoTimeWhereOneCaseTookMostOfIt) {
  RunState run = steady_run(3000);
  run.activity.finished.add(500);
  ++run.done;
  EXPECT_THAT(progress_line(run), testing::EndsWith("time left unknown"));
}

TEST(ProgressLine, UnequalCostsEvenOutOnlyOverManyCases) {
  RunState run{.planned = 200000, .done = 100000, .elapsed = 20};
  for (Index i = 0; i < run.done; ++i) run.activity.finished.add(i % 1000 == 0 ? 1 : 0.001);
  EXPECT_THAT(progress_line(run), testing::EndsWith("about 20 s left"));
  run.planned = run.done + 100;
  EXPECT_THAT(progress_line(run), testing::EndsWith("time left unknown"));
}

TEST(ProgressLine, NamesACaseOnceItHasRunForSomeSeconds) {
  EXPECT_EQ(progress_line(with_a_case_running(steady_run(3000), 2)),
            "1000/3000 cases, 0 failing, about 20 s left");
  EXPECT_EQ(
      progress_line(with_a_case_running(steady_run(3000), 4)),
      "1000/3000 cases, 0 failing, about 20 s left; running for 4 s: cusolverDnDsyevd/n=2051");
}

TEST(ProgressLine, GivesNoTimeThatIsShorterThanACaseHasAlreadyRun) {
  EXPECT_THAT(progress_line(with_a_case_running(steady_run(1200), 4)),
              testing::HasSubstr("time left unknown; running for 4 s"));
}

TEST(ProgressLine, CountsTheCasesThatRunAloneApart) {
  RunState run = steady_run(3000);
  run.activity.alone = 500;
  EXPECT_THAT(progress_line(run),
              testing::EndsWith("about 15 s left, then 500 cases to run alone"));
  run.activity.alone = 2000;
  EXPECT_THAT(progress_line(run), testing::EndsWith("time left unknown, 2,000 cases to run alone"));
}

TEST(ProgressLine, ATerminalLosesTheBarAndThenTheTimeBeforeTheLongCase) {
  const RunState run = with_a_case_running(steady_run(3000), 4);
  EXPECT_EQ(progress_line(run, 200), "[########                ] " + progress_line(run));
  EXPECT_EQ(progress_line(run, 100), progress_line(run));
  EXPECT_EQ(progress_line(run, 80),
            "1000/3000 cases, 0 failing; running for 4 s: cusolverDnDsyevd/n=2051");
  EXPECT_EQ(progress_line(run, 10), "1000/3000");
}

}  // namespace
}  // namespace cuconform::test
