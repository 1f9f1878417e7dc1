// The runs under results/, which a real H100 made.
#include "tests/compare/stored_runs.hpp"

namespace cuconform::test {
namespace {

class RecordedRuns : public StoredRuns {
 protected:
  // How many points that took longer than this got each verdict, against the first timing run.
  std::map<std::string, int> speeds(const std::string& run, double least_us) const {
    const RunJson comparison =
        RunJson::parse(program({"compare", first_timing, run, "--json"}).out);
    std::map<std::string, int> counts;
    for (const RunJson& point : comparison["timings"])
      if (point["base_us"] > least_us) {
        ++counts[point["verdict"]];
        ++counts["all"];
      }
    return counts;
  }

  const std::string first_timing = h100_runs + "13.0/2026-12-26T21-28-50Z";
  const std::string second_timing = h100_runs + "13.0/2026-12-26T21-31-11Z";
};

TEST_F(RecordedRuns, OfOneToolkitAreNowhereSlower) {
  auto counts = speeds(second_timing, 0);
  EXPECT_GE(counts["all"], 300);
  EXPECT_EQ(counts["slower"], 0);
}

TEST_F(RecordedRuns, AreSlowerWithFifteenPercentAdded) {
  RunJson run = run_json_in(second_timing);
  for (RunJson& point : run["timings"])
    for (RunJson& sample : point["samples_us"]) sample = 1.15 * sample.get<double>();
  auto counts = speeds(stored(run), 50);
  EXPECT_GE(counts["all"], 200);
  EXPECT_GE(counts["slower"], 0.9 * counts["all"]);
}

TEST_F(RecordedRuns, ShowWhatChangedSinceCuda92) {
  const Finished finished = program({"report", h100_runs + "13.0/2026-12-26T10-15-39Z",
                                     h100_runs + "13.0/2026-12-26T10-20-35Z", first_timing,
                                     "--baseline", h100_runs + "9.2", "--out", scratch / "r.md"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("came: getrf-empty-matrix-fails-next-call."));
  EXPECT_THAT(finished.err, testing::Not(HasSubstr("lost coverage")));
  const Words rows = lines_of(read_file(scratch / "r.md"));
  EXPECT_THAT(rows, testing::Contains(testing::ContainsRegex(
                        "syevjbatched-returns-diagonal.*◆ present.*✓ fixed")));
  // Only one of the three parts tries that bug, and none is known to repeat 9.2's potrf failures.
  const auto untried = [](const std::string& name) {
    return testing::Contains(testing::ContainsRegex("not tried again.*" + name));
  };
  EXPECT_THAT(rows, testing::Not(untried("syevjbatched-returns-diagonal")));
  EXPECT_THAT(rows, untried("cusolverDnDpotrf"));
  EXPECT_THAT(rows, testing::Contains(testing::ContainsRegex("CUDA 9.2.*matmul . cublasLtMatmul")));
}

}  // namespace
}  // namespace cuconform::test
