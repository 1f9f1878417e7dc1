// Qualifying a toolkit for one workload, and what a report says of a user's data.
#include "tests/support/workloads.hpp"

namespace cuconform::test {
namespace {

using testing::Not;

class QualifyWorkload : public StoredRuns {
 protected:
  std::string untimed(const Words& options, const Environment& environment = {}) const {
    return made(options + Words{"--no-timing", "--retry-seconds", "0"}, environment);
  }
  Finished report(const Words& arguments) const {
    return program(Words{"report", "--out", scratch / "r.md", "--out", scratch / "r.html"} +
                   arguments);
  }
  std::string page() const { return read_file(scratch / "r.md"); }
  std::string with_times(RunJson run, double frequent_us, double rare_us) {
    run["timings"] = {timing_json(frequent_call, frequent_us), timing_json(rare_call, rare_us)};
    return stored(run);
  }

  const Words model = workload_at(scratch / "model.json");
};

TEST_F(QualifyWorkload, OnlyACallsOwnCaseIsTimed) {
  for (const char* command : {"run", "bench"}) {
    const Finished done =
        program(Words{command, "--toolkit", STANDIN_TOOLKIT, "--out", scratch / "out"} + model);
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_THAT(done.err, HasSubstr("CUDA 13.0 is right on all 1,000 calls."));
    const RunJson run = run_json_in(lines_of(done.out).at(0));
    EXPECT_EQ(run["counts"]["pass"], 4);
    ASSERT_EQ(run["timings"].size(), 2);
    EXPECT_EQ(run["timings"][0]["id"], rare_call);
    EXPECT_EQ(run["timings"][1]["id"], frequent_call);
  }
}

TEST_F(QualifyWorkload, SharesAreByCountAndNeedOnlyRunJson) {
  const std::string base = untimed(model);
  const std::string wrong = untimed(model, fault("drop-tail"));
  const std::string other_bits = untimed(model, fault("rounds-up", 8));
  for (const std::string& run : {base, wrong, other_bits})
    std::filesystem::remove(run + "/cases.db");

  const RunJson broken = of_folders(base, wrong)["workload"];
  EXPECT_EQ(broken["right"], 900);
  EXPECT_EQ(broken["wrong"], 100);
  EXPECT_EQ(broken["calls"][1]["base_state"], "right");
  EXPECT_THAT(program({"compare", wrong, base}).out, HasSubstr("It fixes 100 calls"));
  const RunJson changed = of_folders(base, other_bits)["workload"];
  EXPECT_EQ(changed["bits_changed"], 900);
  EXPECT_EQ(changed["bits_same"], 100);
  EXPECT_EQ(of_folders(base, base)["workload"]["bits_changed"], 0);
}

TEST_F(QualifyWorkload, AKnownBugIsANoGoEvenIfTheBaselineHasIt) {
  const Words workload = workload_at(
      scratch / "<b>eigen*.json",
      rows_of_two_calls +
          Words{
              R"({"count": 250, "symbols": "cusolverDnDsyevjBatched", "n": 3, "batch": 40, "matrix": "normal"})"});
  Environment old_library = fault("returns-diagonal");
  old_library["STANDIN_CUSOLVER_VERSION"] = "10.3.0";
  const std::string base = untimed(workload, old_library);
  const std::string now = untimed(workload, old_library);
  ASSERT_EQ(run_json_in(now)["counts"]["known"], 1);

  const Finished compared = program({"compare", base, now});
  const Finished reported = report({now, "--baseline", base});
  EXPECT_EQ(compared.status, 1);
  EXPECT_EQ(reported.status, 1);
  EXPECT_EQ(of_folders(base, now)["regression"], false);
  for (const std::string& text :
       {compared.out, reported.err, page(), read_file(scratch / "r.html")}) {
    EXPECT_THAT(text, HasSubstr("is wrong on 250 of the 1,250 calls"));
    EXPECT_THAT(text, HasSubstr("syevjbatched-returns-diagonal makes 250 calls wrong"));
    EXPECT_THAT(text, HasSubstr("Call syevj on each member"));
    EXPECT_THAT(text, HasSubstr("cusolverDnDsyevjBatched/n=3"));
  }
  EXPECT_LT(page().find("## Your workload"), page().find("## Verdict"));
  EXPECT_THAT(read_file(scratch / "r.html"), HasSubstr("&lt;b&gt;eigen*.json"));
  EXPECT_THAT(page(), Not(HasSubstr("<b>eigen*")));
  EXPECT_EQ(report({now, "--baseline", base, "--allow-known-bugs"}).status, 0);

  const Finished upgraded = report({untimed(workload), "--baseline", base});
  EXPECT_EQ(upgraded.status, 0);
  EXPECT_THAT(upgraded.err,
              HasSubstr("fixes 250 calls that the baseline got wrong with syevjbatched"));
}

TEST_F(QualifyWorkload, AnAcceptedFaultIsStillCalledWrongButBlocksNothing) {
  const Words bugs{"--known-bugs", scratch / "bugs"};
  ASSERT_EQ(
      program(Words{"accept", untimed(model, fault("drop-tail")), "--reason", "we pad k"} + bugs)
          .status,
      0);
  const Finished done = report(Words{untimed(model + bugs, fault("drop-tail"))} + bugs);
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_THAT(page(), HasSubstr("is wrong on 100 of"));
  EXPECT_THAT(page(), HasSubstr("Accepted: we pad k"));
}

TEST_F(QualifyWorkload, CallsThatDidNotRunAreNotCalledRight) {
  const std::string lacking = untimed(workload_at(
      scratch / "more.json",
      rows_of_two_calls + Words{R"({"count": 5, "symbols": "cublasSgemm_v2", "m,n,k": 4})"}));
  EXPECT_EQ(of_folders(lacking, lacking)["status"], 3);
  EXPECT_EQ(report({lacking}).status, 3);
  EXPECT_THAT(page(), HasSubstr("Nothing is known about 5 calls that did not run."));

  const Words part =
      workload_at(scratch / "part.json", rows_of_two_calls, 30) + Words{"--exclude", rare_call};
  const Finished done = report({untimed(part)});
  EXPECT_EQ(done.status, 0);
  EXPECT_THAT(done.err, testing::StartsWith("Go with known issues"));
  EXPECT_THAT(page(), HasSubstr("is right on the 900 calls that ran."));
  EXPECT_THAT(page(), HasSubstr("100 calls that the selection leaves out."));
  EXPECT_THAT(page(), HasSubstr("30 calls that the workload file leaves out."));
}

TEST_F(QualifyWorkload, TheTimeIsWeightedByTheCounts) {
  const RunJson run = run_json_in(untimed(model));
  const std::string base = with_times(run, 100, 100);
  const RunJson rare_is_slower = of_folders(base, with_times(run, 100, 130));
  EXPECT_EQ(rare_is_slower["status"], 0);
  EXPECT_EQ(rare_is_slower["workload"]["time"]["verdict"], "same");
  EXPECT_DOUBLE_EQ(rare_is_slower["workload"]["time"]["new_us"], 900 * 100 + 100 * 130);
  EXPECT_EQ(rare_is_slower["workload"]["time"]["calls"][0]["id"], rare_call);
  EXPECT_EQ(of_folders(base, with_times(run, 80, 150))["workload"]["time"]["verdict"], "faster");

  const Finished slower = report({with_times(run, 120, 50), "--baseline", base});
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(
      slower.err,
      HasSubstr(
          "Speed: no-go, because the time of model.json goes from 100 ms to 113 ms (+13.0%)."));
  const RunJson near_the_threshold = of_folders(base, with_times(run, 105.5, 100));
  EXPECT_EQ(near_the_threshold["workload"]["time"]["verdict"], "unsure");
  EXPECT_EQ(near_the_threshold["status"], 3);
}

TEST_F(QualifyWorkload, ABaselineServesTheSameCallsAtAnyPathAndNothingElse) {
  const std::string base = untimed(model + Words{"--seed", "5"});
  const std::string of_a_tier = untimed(gemm_up_to(3));
  const std::string other =
      untimed(workload_at(scratch / "other/model.json", {rows_of_two_calls[0]}));
  std::set<std::string> links;
  for (const std::string& run : {base, of_a_tier, other})
    links.insert(program({"promote", run, "--baselines", scratch / "baselines"}).out);
  EXPECT_EQ(links.size(), 3);

  const Words moved =
      workload_at(scratch / "copy.json", {rows_of_two_calls[1], rows_of_two_calls[0]});
  const std::string now = untimed(moved + Words{"--baseline", other, "--baseline", base});
  EXPECT_EQ(run_json_in(now)["seed"], 5);
  EXPECT_THAT(of_folders(base, now)["warnings"], testing::IsEmpty());
  for (const Words& strangers : {Words{now, "--baseline", other, "--baseline", of_a_tier},
                                 Words{of_a_tier, "--baseline", base}}) {
    const Finished done = report(strangers);
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.err, HasSubstr("There is no baseline"));
  }
}

TEST_F(QualifyWorkload, ShardsAndAResumedRunNeedTheFileNoMore) {
  const RunJson whole = run_json_in(untimed(model, fault("drop-tail")));
  Words merge{"merge", "--out", scratch / "merged"};
  for (const char* shard : {"1/3", "2/3", "3/3"})
    merge.push_back(untimed(model + Words{"--shard", shard}, fault("drop-tail")));
  std::filesystem::remove(model[1]);
  EXPECT_EQ(run_json_in(lines_of(program(merge).out).at(0))["calls"], whole["calls"]);

  const std::string last = merge.back();
  const RunJson before = run_json_in(last)["calls"];
  std::filesystem::remove(last + "/run.json");
  program({"run", "--resume", last});
  EXPECT_EQ(run_json_in(last)["calls"], before);
  EXPECT_NE(report({last}).status, 0);
}

TEST_F(QualifyWorkload, NightlyKeepsABaselineForEachWorkload) {
  const Words other = workload_at(scratch / "other model.json", {rows_of_two_calls[0]});
  const auto nightly = [&](const Words& arguments, Environment environment = {}) {
    environment["CUCONFORM"] = CUCONFORM_PROGRAM;
    return run_process(Words{SOURCE_FOLDER "/scripts/nightly", "--root", root()} + arguments,
                       with_standin(environment));
  };
  const Words night = model + other + Words{STANDIN_TOOLKIT, "--", "--no-timing"};
  const Finished first = nightly(Words{"--seed", "1"} + night);
  ASSERT_EQ(first.status, 0) << first.err;
  const auto latest = root() / "reports/latest";
  const Words runs = lines_of(read_file(latest / "runs") + read_file(latest / "runs-workload-2"));
  ASSERT_EQ(runs.size(), 2);
  ASSERT_EQ(nightly(Words{"--promote"} + runs).status, 0);

  const Finished second = nightly(Words{"--seed", "2"} + night);
  EXPECT_EQ(second.status, 0) << second.err;
  EXPECT_THAT(second.err, HasSubstr("The bits stay the same in all 1,000 calls."));
  EXPECT_THAT(second.err, HasSubstr("The bits stay the same in all 900 calls."));
  EXPECT_THAT(lines_of(read_file(latest / "explored")), testing::SizeIs(1));
  EXPECT_EQ(nightly(Words{"--seed", "3"} + night, fault("drop-tail")).status, 1);
  EXPECT_EQ(nightly({"--workload", scratch / "none.json", STANDIN_TOOLKIT}).status, 2);
}

TEST_F(QualifyWorkload, AReportAndAReproducerSayWhenTheyHoldAUsersData) {
  const auto warning = HasSubstr("values from your own data");
  EXPECT_THAT(report({untimed(model, fault("wrong"))}).err, Not(warning));

  write_file(scratch / "a.txt", "2 1\n1 3\n");
  const Finished checked = program({"check", "cusolverDnDsyevd", "--input", scratch / "a.txt",
                                    "--toolkit", STANDIN_TOOLKIT, "--out", root()},
                                   fault("wrong"));
  const std::string run = lines_of(checked.out).at(0);
  EXPECT_THAT(report({run}).err, warning);
  EXPECT_THAT(page(), warning);

  const auto repro = [&](const std::string& id) {
    const Finished done = program({"repro", id, "--no-shrink", "--toolkit", STANDIN_TOOLKIT,
                                   "--inputs", run, "--out", scratch / "repro"});
    EXPECT_EQ(done.status, 0) << done.err;
    return Words{done.err, read_file(scratch / "repro/REPORT.md")};
  };
  EXPECT_THAT(repro(run_json_in(run)["findings"][0]["example"]),
              testing::Each(HasSubstr("your own data")));
  EXPECT_THAT(repro("cusolverDnDsyevd/n=2"), testing::Each(Not(HasSubstr("your own data"))));
}

TEST_F(QualifyWorkload, EachAuditCountsAndItsKnownBugIsANoGo) {
  RunJson audit = clean_run();
  audit["tier"] = "audit";
  stored(with_known_bug(audit));
  audit["started"] = "2026-01-02T00:00:00Z";
  const std::string later = stored(audit);
  const Finished done = report({root()});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("the audited program got wrong results from syevjbatched"));
  EXPECT_THAT(done.err, HasSubstr("values from your own data"));
  EXPECT_THAT(report({later, "--baseline", stored(clean_run())}).err,
              HasSubstr("There is no baseline"));
}

}  // namespace
}  // namespace cuconform::test
