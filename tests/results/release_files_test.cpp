// What users stored with an earlier release opens whole.
#include "harness/results/store/database.hpp"
#include "tests/support/stored_runs.hpp"

namespace cuconform::test {
namespace {

class ReleaseFiles : public StoredRuns {
 protected:
  void SetUp() override {
    std::filesystem::copy(SOURCE_FOLDER "/tests/fixtures/release-03dc08c", files,
                          std::filesystem::copy_options::recursive);
  }
  std::string on_the_host(const Words& options) const {
    const Finished finished =
        program(Words{"run", "--toolkit", "host", "--out", scratch / "out"} + options);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return lines_of(finished.out).at(0);
  }
  std::vector<RunJson> exported_then() const {
    std::vector<RunJson> rows;
    for (const std::string& line : lines_of(read_file(files / "run.jsonl")))
      rows.push_back(RunJson::parse(line));
    return rows;
  }
  // A later release may add fields.
  void expect_the_stored_cases(const std::string& run, const Words& unless = {}) const {
    const auto then = exported_then();
    const auto now = cases_in(run);
    ASSERT_EQ(then.size(), 132);
    ASSERT_EQ(now.size(), then.size());
    for (std::size_t i = 0; i < then.size(); ++i)
      for (const auto& [field, value] : then[i].items())
        if (std::ranges::count(unless, field) == 0) {
          EXPECT_EQ(now[i].at(field), value) << then[i]["id"] << ' ' << field;
        }
  }
  void change_the_run(const char* sql) const {
    Database(files / "run/cases.db", true).execute(sql);
  }

  const std::filesystem::path files = scratch / "files";
  const std::string old_run = files / "run";
  const std::string old_check = files / "check";
  const Words measured{"seconds", "ratio", "check", "limit"};
};

TEST_F(ReleaseFiles, AreReadWholeAndLeftUnchanged) {
  const auto before = files_below(files);
  expect_the_stored_cases(old_run);
  EXPECT_EQ(cases_in(old_check).size(), 4);
  EXPECT_EQ(lines_of(program({"export", old_run, "--format", "csv"}).out).size(), 133);
  EXPECT_THAT(program({"export", old_run, "--format", "junit"}).out, HasSubstr("cublasLtMatmul"));

  for (const auto& [run, passed] : {std::pair{old_run, "132 of 132"}, {old_check, "4 of 4"}}) {
    EXPECT_EQ(of_folders(run, run)["status"], 0);
    const Finished report =
        program({"report", run, "--known-bugs", files / "known-bugs", "--out", scratch / "r.md"});
    EXPECT_THAT(report.err, HasSubstr(passed));
  }
  const Finished history = program({"history", files, "--filter", "*", "--json"});
  EXPECT_EQ(RunJson::parse(history.out)["history"].size(), 11 + 4);
  const Finished accepted =
      program({"accept", old_run, "--reason", "r", "--known-bugs", scratch / "k"});
  EXPECT_THAT(accepted.err, HasSubstr("nothing to accept"));
  EXPECT_EQ(files_below(files), before);
}

TEST_F(ReleaseFiles, TheTableGivesTheSameInputsAndTheRunIsItsBaseline) {
  const std::string now = on_the_host({"--table", files / "table.json"});
  expect_the_stored_cases(now, measured);
  EXPECT_EQ(of_folders(old_run, now)["status"], 0);
  std::filesystem::remove(files / "run/cases.db");
  EXPECT_EQ(of_folders(old_run, now)["status"], 0);
}

TEST_F(ReleaseFiles, AnInterruptedRunIsResumed) {
  change_the_run("DELETE FROM results WHERE position > 100");
  const Finished resumed = program({"run", "--resume", old_run});
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err, HasSubstr("32 of 132 cases are left"));
  expect_the_stored_cases(old_run, measured);
}

TEST_F(ReleaseFiles, OnlyAVariableOfCudaKeepsTheRunFromBeingResumed) {
  change_the_run("DELETE FROM results WHERE position > 100");
  const Finished refused = program({"run", "--resume", old_run}, {{"NVIDIA_TF32_OVERRIDE", "0"}});
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr(R"(was {} and is now {"NVIDIA_TF32_OVERRIDE":"0"})"));
  const Finished resumed =
      program({"run", "--resume", old_run}, {{"OPENBLAS_CORETYPE", "Nehalem"}});
  EXPECT_EQ(resumed.status, 0) << resumed.err;
}

TEST_F(ReleaseFiles, TheRunIsMerged) {
  const Finished merged = program({"merge", old_run, "--out", scratch / "merged"});
  ASSERT_EQ(merged.status, 0) << merged.err;
  expect_the_stored_cases(lines_of(merged.out).at(0));
}

TEST_F(ReleaseFiles, AcceptFindsAFailureInTheRun) {
  change_the_run("UPDATE results SET verdict = 'fail', ratio = 100 WHERE position = 2");
  const Finished accepted =
      program({"accept", old_run, "--reason", "r", "--known-bugs", scratch / "k"});
  EXPECT_THAT(accepted.err, HasSubstr("a failure of the host control"));
}

TEST_F(ReleaseFiles, TheInputOfTheCheckIsReplayed) {
  const RunJson then = cases_in(old_check).at(0);
  const std::string now = on_the_host({"--inputs", old_check, "--case", then["id"]});
  EXPECT_EQ(cases_in(now).at(0)["input_hash"], then["input_hash"]);
}

TEST_F(ReleaseFiles, TheKnownBugStillExcusesItsCase) {
  const Words options = gemm_up_to(9) + Words{"--known-bugs", files / "known-bugs"};
  const RunJson run = run_json_in(made(options, fault("single-precision", 8)));
  EXPECT_EQ(run["counts"]["known"], 1);
  EXPECT_EQ(run["accepted"]["site-gemm-product-38559c"], "ticket 1");
  EXPECT_EQ(run_json_in(made(options, fault("single-precision", 7)))["counts"]["fail"], 1);
}

}  // namespace
}  // namespace cuconform::test
