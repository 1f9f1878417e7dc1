// The runs under results/, which a real H100 made.
#include "harness/triage/known_bugs.hpp"
#include "tests/support/stored_runs.hpp"

namespace cuconform::test {
namespace {

auto has_row(const std::string& pattern) {
  return testing::Contains(testing::ContainsRegex(pattern));
}

// The runs of docs/releases.md, which share one seed.
std::string quick_on(const std::string& release) {
  const std::map<std::string, std::string> times{{"11.8", "18-06"}, {"12.4", "17-33"},
                                                 {"12.8", "18-50"}, {"13.0", "17-04"},
                                                 {"13.2", "19-21"}, {"13.5", "34-15"}};
  return h100_runs + release + "/2027-01-02T08-" + times.at(release) + "Z";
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

  // The rows of the report on these runs of 13.0; by default those that were made beside 9.2's.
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

TEST_F(RecordedRuns, OfEachReleaseHaveOnlyBugsThatTheEntriesListThere) {
  const KnownBugs known({SOURCE_FOLDER "/suites/known_bugs"});
  for (const char* release : {"11.8", "12.4", "12.8", "13.0", "13.2", "13.5"}) {
    SCOPED_TRACE(release);
    const RunJson run = run_json_in(quick_on(release));
    EXPECT_EQ(run["complete"], true);
    for (const char* verdict : {"fail", "crash", "timeout", "error"})
      EXPECT_EQ(run["counts"][verdict], 0) << verdict;
    const Platform platform = cuconform::Environment(run["environment"].dump()).platform();
    for (const auto& [id, state] : run["known_bugs"].items()) {
      if (state != "present") continue;
      ASSERT_NE(known.find(id), nullptr) << id;
      EXPECT_EQ(known.find(id)->standing_on(platform), KnownBug::Standing::confirmed) << id;
    }
  }
}

TEST_F(RecordedRuns, WithCutLibrariesDifferOnlyInIntermittentBugs) {
  const Words runs{quick_on("13.0"), h100_runs + "13.0/2027-01-02T08-20-45Z"};
  for (const int base : {0, 1}) {
    const RunJson result = of_folders(runs[base], runs[1 - base]);
    EXPECT_EQ(result["status"], 0);
    EXPECT_THAT(result["environment"], testing::SizeIs(5)) << "the hashes of the libraries";
    EXPECT_THAT(result["fixes"], testing::IsEmpty());
  }
}

TEST_F(RecordedRuns, ShowTheDroppedTailComeAndGo) {
  const auto has_the_bug = [](const RunJson& changes) {
    return changes.dump().find("gemm-drops-k-tail") != std::string::npos;
  };
  const RunJson to_12_8 = of_folders(quick_on("12.4"), quick_on("12.8"));
  EXPECT_EQ(to_12_8["status"], 1);
  EXPECT_TRUE(has_the_bug(to_12_8["bugs_came"]));
  EXPECT_TRUE(has_the_bug(of_folders(quick_on("13.2"), quick_on("13.5"))["bugs_went"]));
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
