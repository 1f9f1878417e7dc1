// The runs under results/, which a real H100 made.
#include "tests/support/stored_runs.hpp"

namespace cuconform::test {
namespace {

auto has_row(const std::string& pattern) {
  return testing::Contains(testing::ContainsRegex(pattern));
}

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

  // The rows of the report on these runs of 13.0; by default those of
  // docs/guide/qualify-a-release.md.
  Words report_against_cuda_92(const Words& times = {"2026-12-27T11-16-06Z",
                                                     "2026-12-27T11-23-55Z"}) const {
    Words command{"report", "--baseline", h100_runs + "9.2", "--out", scratch / "r.md"};
    for (const std::string& time : times)
      command.insert(command.begin() + 1, std::filesystem::path(h100_runs) / "13.0" / time);
    const Finished finished = program(command);
    EXPECT_EQ(finished.status, 1) << finished.err;
    return lines_of(read_file(scratch / "r.md"));
  }

  const std::string first_timing = h100_runs + "13.0/2026-12-27T11-31-08Z";
  const std::string second_timing = h100_runs + "13.0/2026-12-27T11-33-21Z";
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

TEST_F(RecordedRuns, AreSlowerAtTenTimesTheTimeOnAnotherProcessor) {
  RunJson run = run_json_in(second_timing);
  run["environment"]["processor"] = "another";
  EXPECT_EQ(of_folders(first_timing, stored(run))["status"], 0);
  for (RunJson& point : run["timings"])
    for (RunJson& sample : point["samples_us"]) sample = 10 * sample.get<double>();
  auto counts = speeds(stored(run), 0);
  EXPECT_GE(counts["all"], 300);
  EXPECT_EQ(counts["slower"], counts["all"]);
}

TEST_F(RecordedRuns, ShowByTheirCountsThatAKnownBugHasSpread) {
  const std::string quick = h100_runs + "13.0/2026-12-29T18-04-51Z";
  const RunJson same = of_folders(quick, quick);
  EXPECT_EQ(same["status"], 0);
  EXPECT_THAT(same["warnings"].get<Words>(), has_row("only the counts of an older run.json"));

  RunJson spread = run_json_in(quick);
  RunJson& counts = spread["symbols"]["cusolverDnDsyevd"]["counts"];
  counts.update(
      {{"pass", counts["pass"].get<int>() - 1}, {"known", counts["known"].get<int>() + 1}});
  const RunJson result = of_folders(quick, stored(spread));
  EXPECT_EQ(result["status"], 1);
  EXPECT_EQ(result["more_failures"].at(0)["names"], RunJson({"cusolverDnDsyevd"}));
}

TEST_F(RecordedRuns, OfOtherSeedsAreNoRegressionEvenUnderAnotherDriver) {
  const Words runs{quick_on("13.0"), h100_runs + "13.0/2027-01-02T08-33-39Z"};
  for (const int base : {0, 1}) {
    EXPECT_EQ(of_folders(runs[base], runs[1 - base])["status"], 0);
    RunJson upgraded = run_json_in(runs[1 - base]);
    upgraded["environment"]["driver"] = "590.1";
    EXPECT_EQ(of_folders(runs[base], stored(upgraded))["status"], 0);
  }
}

TEST_F(RecordedRuns, ShowWhatChangedSinceCuda92) {
  const Words rows = report_against_cuda_92();
  EXPECT_THAT(rows, has_row("syevjbatched-returns-diagonal.*◆ present.*✓ fixed"));
  EXPECT_THAT(
      rows,
      has_row(
          "CUDA 13.0, quick tier against CUDA 9.2.*Known bugs that the baseline does not have"));
  EXPECT_THAT(
      rows,
      has_row(
          "✗ Known bugs that the baseline does not have.*`getrf-empty-matrix-fails-next-call`"));
  EXPECT_THAT(rows, has_row("CUDA 9.2 .baseline.: NVIDIA does not support this toolkit"));
  // Not gemmBatched and syrk, of which 9.2 passes little but cases that compute nothing.
  EXPECT_THAT(rows, has_row("ratios that jumped: cusolverDnCheevd cusolverDnSsyevd\\.$"));
  EXPECT_THAT(rows, testing::Not(has_row("CUDA 9.2: lost coverage")));
}

TEST_F(RecordedRuns, InPartsLeaveUntriedOnlyWhatNoPartTried) {
  const Words rows = report_against_cuda_92({"2026-12-26T10-15-39Z", "2026-12-26T10-20-35Z"});
  // Only one of the parts tries that bug, and none is known to repeat 9.2's potrf failures.
  EXPECT_THAT(rows, testing::Not(has_row("not tried again.*syevjbatched-returns-diagonal")));
  EXPECT_THAT(rows, has_row("not tried again.*cusolverDnDpotrf"));
}

TEST_F(RecordedRuns, ShowTheSymbolsThatCuda92Lacks) {
  const Words rows = report_against_cuda_92();
  EXPECT_THAT(rows, has_row("^. symbols unavailable . 363 . 24 .$"));
  EXPECT_THAT(rows, has_row("CUDA 9.2.* matmul . cublasLtMatmul"));
  EXPECT_THAT(rows, has_row("CUDA 9.2.* geev . cusolverDnXgeev"));
}

TEST_F(RecordedRuns, ShowCuda92sTimesWhereItsResultIsRight) {
  const Words rows = report_against_cuda_92();
  const std::string time = " . [0-9.]+ µs";
  EXPECT_THAT(rows, has_row("`cusolverDnDsyevjBatched/n=32,batch=500`" + time + time + " .$"));
  EXPECT_THAT(rows, has_row("`cublasDgemmBatched/m=32,n=32,k=32,batch=1000` . ✗ fail" + time));
  EXPECT_THAT(rows, has_row("`cublasLtMatmul/[^`]*` . – unavailable" + time));
}

}  // namespace
}  // namespace cuconform::test
