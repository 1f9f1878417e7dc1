// `accept`, and scripts/nightly over a month.
#include <csignal>
#include <pugixml.hpp>

#include "tests/support/partial_toolkit.hpp"
#include "tests/support/processes.hpp"

namespace cuconform::test {
namespace {

namespace fs = std::filesystem;

class Accept : public ProgramTest {
 protected:
  Finished accept(const std::string& run, const Words& more = {}) const {
    return program(
        Words{"accept", run, "--reason", "We use \"fp32\" <only>", "--known-bugs", bugs[1]} + more);
  }
  const Words bugs{"--known-bugs", scratch / "site bugs"};
};

TEST_F(Accept, ExcusesWhatWasSeenOnAnySeedAndNothingElse) {
  const std::string red = made(gemm_up_to(9), fault("wrong", 4));
  const Finished accepted = accept(red);
  ASSERT_EQ(accepted.status, 0) << accepted.err;
  EXPECT_EQ(nlohmann::json::parse(read_file(lines_of(accepted.out).at(0)))["reason"],
            "We use \"fp32\" <only>");
  EXPECT_EQ(accept(red).out, accepted.out);

  const Words again = gemm_up_to(9) + bugs + Words{"--seed", "77"};
  const Finished green = run(again, fault("wrong", 4));
  EXPECT_EQ(green.status, 0);
  EXPECT_THAT(green.err, HasSubstr("accepted    We use"));
  EXPECT_EQ(run(again, fault("wrong", 5)).status, 1);
  EXPECT_EQ(run(again, fault("past-end", 4)).status, 1);
}

TEST_F(Accept, CoversEveryCheckThatACaseFailed) {
  for (const char* name : {"padding", "input", "status", "segfault", "nan"}) {
    const Words cases{"--case", "cublasDgemm_v2/m=3,n=3,k=3"};
    ASSERT_EQ(accept(made(cases, fault(name))).status, 0) << name;
    EXPECT_EQ(run(cases + bugs, fault(name)).status, 0) << name;
  }
}

TEST_F(Accept, TakesOnlyWhatTheFilterNames) {
  const std::string red = made(gemm_up_to(3), fault("wrong"));
  EXPECT_EQ(accept(red, {"--filter", "cusolver*"}).status, 2);
  EXPECT_EQ(accept(red, {"--filter", "*/m=2,*"}).status, 0);
  EXPECT_EQ(run_json_in(made(gemm_up_to(3) + bugs, fault("wrong")))["counts"]["fail"], 2);
  EXPECT_EQ(program({"accept", red, "--reason", " ", "--known-bugs", bugs[1]}).status, 2);
}

class Nightly : public ProgramTest {
 protected:
  Words command(const Words& arguments) const {
    return Words{SOURCE_FOLDER "/scripts/nightly", "--root", root} + arguments;
  }
  Environment settings(Environment environment) const {
    environment["CUCONFORM"] = CUCONFORM_PROGRAM;
    environment["CUCONFORM_CACHE"] = scratch / "cache";
    return with_standin(environment);
  }
  Finished script(const Words& arguments, const Environment& environment = {}) const {
    return run_process(command(arguments), settings(environment));
  }
  Finished night(int day, const Environment& environment, const Words& toolkits = {"13.0"}) const {
    return script(toolkits + Words{"--seed", std::to_string(20260100 + day), "--keep=3", "--"} +
                      gemm_up_to(12),
                  environment);
  }
  std::string last_run() const { return lines_of(read_file(root / "reports/latest/runs")).at(0); }
  std::string last_report() const { return read_file(root / "reports/latest/report.md"); }

  // As if fetch-toolkit had installed it.
  void SetUp() override {
    create_directories(scratch / "cache");
    fs::create_directory_symlink(STANDIN_TOOLKIT, scratch / "cache/cuda-13.0");
  }
  const fs::path root = scratch / "nightly results";
};

TEST_F(Nightly, ARegressionStaysRedUntilItIsAcceptedAndPromoted) {
  std::string statuses;
  std::string baseline;
  for (int day = 1; day <= 12; ++day) {
    Environment machine = day >= 6 ? fault("wrong", 7) : Environment();
    machine["STANDIN_DRIVER_VERSION"] = day < 4 ? "580.1" : "590.2";
    const Finished finished = night(day, machine);
    statuses += std::to_string(finished.status);
    if (day == 1 || day == 9) {
      baseline = last_run();
      ASSERT_EQ(script({"--promote", baseline}).status, 0) << finished.err;
    }
    if (day == 8) {
      EXPECT_THAT(last_report(),
                  HasSubstr("against its baseline: a regression. New failures: cublasDgemm"));
      EXPECT_THAT(last_report(), HasSubstr("CUDA 13.0 (baseline)<br>driver 580.1"));
      EXPECT_THAT(read_file(root / "reports/latest/junit.xml"), HasSubstr("<failure"));
      ASSERT_EQ(program({"accept", last_run(), "--reason", "ticket 12", "--known-bugs",
                         root / "known-bugs"})
                    .status,
                0);
    }
  }
  EXPECT_EQ(statuses,
            "00000"
            "1111"
            "000");
  EXPECT_THAT(last_report(), testing::StartsWith("# ◆ Go with known issues"));
  EXPECT_THAT(last_report(), HasSubstr("Accepted: ticket 12"));

  std::map<std::string, int> files;
  for (const auto& entry : fs::recursive_directory_iterator(root)) ++files[entry.path().filename()];
  EXPECT_EQ(files["run.json"], 12 + 11);
  EXPECT_EQ(files["cases.db"], 3 + 3 + 1);
  EXPECT_TRUE(fs::exists(baseline + "/cases.db") && fs::exists(last_run() + "/cases.db"));
  EXPECT_THAT(program({"history", root, "--filter", "cublasDgemm_v2"}).out,
              testing::ContainsRegex("driver 590.2, at [^ ]* pass to fail"));
}

TEST_F(Nightly, GatesOnTheInputsOfTheBaselineAndExploresWithoutTiming) {
  const Words rows = table(R"({"symbols": "cublasDgemm_v2", "quick": [{"m,n,k": [2, 3, 4]}],
                               "timing": [{"m,n,k": 8}]})");
  const Words quiet{"13.0", "--slower-us", "1e9", "--seed"};
  const auto explored = [&] { return lines_of(read_file(root / "reports/latest/explored")); };
  ASSERT_EQ(script(quiet + Words{"0100", "--"} + rows).status, 0);
  EXPECT_THAT(explored(), testing::IsEmpty());
  const auto baseline = run_json_in(last_run());
  ASSERT_EQ(script({"--promote", last_run()}).status, 0);

  const Finished next = script(quiet + Words{"200", "--same-bits", "--"} + rows);
  EXPECT_EQ(next.status, 0) << next.err;
  EXPECT_EQ(run_json_in(last_run())["input_hash"], baseline["input_hash"]);
  EXPECT_EQ(run_json_in(last_run())["timings"].size(), 1);
  EXPECT_EQ(run_json_in(explored().at(0))["seed"], 200);
  EXPECT_EQ(run_json_in(explored().at(0))["timings"].size(), 0);

  EXPECT_EQ(script(quiet + Words{"300", "--no-explore", "--"} + rows).status, 0);
  EXPECT_THAT(explored(), testing::IsEmpty());
}

TEST_F(Nightly, AFaultThatExploringFindsIsRedOnlyIfTheBaselinesToolkitLacksIt) {
  const auto newer = scratch / "newer";
  fs::copy(STANDIN_TOOLKIT, newer, fs::copy_options::copy_symlinks | fs::copy_options::recursive);
  const auto night_with = [&](const std::string& toolkit, const char* seed, const std::string& in) {
    return script(Words{toolkit, "--seed", seed, "--"} + gemm_up_to(1),
                  {{"STANDIN_FAULT", "wrong-if-negative"}, {"STANDIN_FAULT_IN", in}});
  };
  // The product is positive with the first seed, and negative with the second.
  ASSERT_EQ(night_with("13.0", "1", "").status, 0);
  ASSERT_EQ(script({"--promote", last_run()}).status, 0);

  EXPECT_EQ(night_with(newer, "2", "").status, 0);
  EXPECT_THAT(last_report(), testing::StartsWith("# ◆ Go with known issues"));
  EXPECT_THAT(last_report(), HasSubstr("an old fault, newly found, in cublasDgemm"));

  EXPECT_EQ(night_with(newer, "2", newer).status, 1);
  EXPECT_EQ(run_json_in(last_run())["counts"]["fail"], 0);
  EXPECT_THAT(last_report(), HasSubstr("passed on the baseline's toolkit"));
}

TEST_F(Nightly, PromotingAFailureDoesNotExcuseIt) {
  EXPECT_EQ(night(1, fault("wrong", 7)).status, 1);
  EXPECT_EQ(script({"--promote", last_run()}).status, 0);
  EXPECT_EQ(night(2, fault("wrong", 7)).status, 1);
}

TEST_F(Nightly, AToolkitThatIsMissingOrCannotRunStandsInTheReport) {
  EXPECT_EQ(night(1, {}, {"8.0", "13.0"}).status, 3);
  EXPECT_THAT(last_report(), HasSubstr("Did not run: toolkit 8.0"));
  EXPECT_EQ(night(2, fault("no-handle"), {"13.0", "host"}).status, 3);
  EXPECT_THAT(last_report(), testing::ContainsRegex("Did not run: .*cublasCreate"));
}

TEST_F(Nightly, ANightThatCannotRunDoesNotLeaveTheLastVerdictStanding) {
  const auto expect_no_verdict = [&](const Words& toolkits, const Environment& machine, int status,
                                     const std::string& reason) {
    ASSERT_EQ(night(1, {}).status, 0);
    const Finished finished = night(2, machine, toolkits);
    EXPECT_EQ(finished.status, status) << finished.err;
    EXPECT_TRUE(fs::equivalent(lines_of(finished.out).at(0), root / "reports/latest"));
    EXPECT_THAT(last_report(),
                testing::AllOf(testing::StartsWith("# – No verdict"), HasSubstr(reason)));
  };
  expect_no_verdict({"13.0"}, {{"STANDIN_INIT_ERROR", "803"}}, 3, "803");
  expect_no_verdict({scratch / "gone"}, {}, 3, "could not be found");
  expect_no_verdict({"13.0", "--tier", "nihgtly"}, {}, 2, "could not start");
}

TEST_F(Nightly, ANightThatIsKilledGivesNoVerdict) {
  ASSERT_EQ(night(1, {}).status, 0);
  Process process(command(Words{"13.0", "--"} + gemm_up_to(12)), settings(fault("hang")));
  ASSERT_TRUE(eventually([&] { return process.err().find("lane") != std::string::npos; }));
  process.signal_group(SIGKILL);
  process.wait();
  EXPECT_THAT(last_report(), testing::StartsWith("# – No verdict"));
}

TEST_F(Nightly, ABadOptionEndsItBeforeAnythingRuns) {
  for (const char* option : {"--slower-percent=abc", "--slower-us=-1", "--ratio-jump=0.5"}) {
    const Finished finished = night(1, {}, {"13.0", option});
    EXPECT_EQ(finished.status, 2) << option;
    EXPECT_THAT(finished.err, testing::AllOf(HasSubstr(std::string(option, 11)),
                                             testing::Not(HasSubstr("report.html"))));
  }
  EXPECT_FALSE(fs::exists(root / "Stand-in-GPU"));
}

TEST_F(Nightly, OtherRunsDoNotCostARedNightItsCases) {
  ASSERT_EQ(night(1, fault("wrong", 7)).status, 1);
  const std::string red = last_run();
  ASSERT_EQ(night(2, {{"STANDIN_CUBLAS_VERSION", "13.2.0"}}).status, 0);
  const std::string oldest_green = last_run();
  for (int replay = 0; replay < 6; ++replay)
    program({"run", "--toolkit", STANDIN_TOOLKIT, "--out", root, "--tier", "nightly", "--case",
             "cublasDgemm_v2/m=7,n=7,k=7"});
  for (int day = 3; day <= 5; ++day) {
    EXPECT_TRUE(fs::exists(oldest_green + "/cases.db")) << day;
    night(day, {{"STANDIN_CUBLAS_VERSION", "13.2.0"}});
  }
  EXPECT_FALSE(fs::exists(oldest_green + "/cases.db"));
  EXPECT_EQ(program({"accept", red, "--reason", "r", "--known-bugs", scratch / "bugs"}).status, 0);
  night(6, {});
  EXPECT_FALSE(fs::exists(red + "/cases.db"));
}

TEST_F(Nightly, ANarrowerRunOrAnotherTierDoesNotTakeTheBaselineAway) {
  const Words twelve = gemm_up_to(12);
  night(1, {});
  ASSERT_EQ(script({"--promote", last_run()}).status, 0);
  const Words narrow = Words{"13.0", "--"} + twelve + Words{"--exclude", "*/m=1?,*"};
  const Finished bench = program({"bench", "--toolkit", STANDIN_TOOLKIT, "--out", root, "--case",
                                  "cublasDgemm_v2/m=2,n=2,k=2"});
  EXPECT_EQ(script({"--promote", lines_of(bench.out).at(0)}).status, 0);
  EXPECT_EQ(script(narrow).status, 1);
  EXPECT_THAT(last_report(), HasSubstr("lost coverage"));
  EXPECT_EQ(script({"--promote", last_run()}).status, 2);
  EXPECT_EQ(script({"--allow-narrower", "--promote", last_run()}).status, 0);
  EXPECT_EQ(script(narrow).status, 0);
}

TEST_F(Nightly, AToolkitWithoutALibraryGivesNoVerdict) {
  const Words both = Words{"--", "--case", "cusolverDnDpotrf/n=2"} + gemm_up_to(12);
  ASSERT_EQ(script(Words{"13.0"} + both).status, 0);
  ASSERT_EQ(script({"--promote", last_run()}).status, 0);
  EXPECT_EQ(script(Words{standin_without_cusolver(scratch)} + both).status, 3);
  EXPECT_THAT(last_report(),
              testing::AllOf(testing::StartsWith("# – No verdict"), HasSubstr("no libcusolver")));
  EXPECT_EQ(script({"--allow-narrower", "--promote", last_run()}).status, 2);
}

class TwoTiers : public Nightly {
 protected:
  Words rows() const {
    return table(R"({"symbols": "cublasDgemm_v2", "quick": [{"m,n,k": {"from": 1, "to": 9}}],
                     "production": [{"m,n,k": [20, 21, 22]}]})");
  }
  Finished both(int day, const Environment& environment = {}, const Words& more = {}) const {
    return script(Words{"13.0", "--keep=1", "--seed", std::to_string(day), "--"} + rows() + more,
                  environment);
  }
  Words listed(const std::string& name) const {
    const fs::path file = root / "reports/latest" / name;
    return exists(file) ? lines_of(read_file(file)) : Words();
  }
  std::string production_run() const { return listed("runs-production").at(0); }
};

TEST_F(TwoTiers, EachIsGatedAndExploredAgainstItsOwnBaseline) {
  const Finished first = both(1);
  ASSERT_EQ(first.status, 0) << first.err;
  EXPECT_THAT(first.err,
              testing::AllOf(HasSubstr(fs::path(last_run()).filename().string() + '\n'),
                             HasSubstr(fs::path(production_run()).filename().string() + '\n')));
  EXPECT_EQ(run_json_in(last_run())["tier"], "nightly");
  ASSERT_EQ(script({"--promote", last_run()}).status, 0);

  // A root from before there was a production tier.
  EXPECT_EQ(both(2).status, 0) << last_report();
  EXPECT_THAT(last_report(), HasSubstr("CUDA 13.0, production tier: there is no baseline"));
  EXPECT_EQ(run_json_in(production_run())["seed"], 2);
  EXPECT_THAT(listed("explored-production"), testing::IsEmpty());
  const std::string baseline = production_run();
  ASSERT_EQ(script({"--promote", baseline}).status, 0);

  EXPECT_EQ(both(3).status, 0) << last_report();
  const std::string green = production_run();
  EXPECT_EQ(run_json_in(last_run())["seed"], 1);
  EXPECT_EQ(run_json_in(green)["seed"], 2);
  for (const char* name : {"explored", "explored-production"})
    EXPECT_EQ(run_json_in(listed(name).at(0))["seed"], 3);

  EXPECT_EQ(both(4, fault("wrong", 21)).status, 1);
  EXPECT_THAT(last_report(),
              testing::AllOf(HasSubstr("production tier against its baseline: a regression"),
                             HasSubstr("production tier with the new seed 4")));
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_file((root / "reports/latest/junit.xml").c_str()));
  EXPECT_EQ(junit.select_nodes("/testsuites/testsuite").size(), 2);
  EXPECT_TRUE(junit.select_node("//testsuite[contains(@name, 'production tier')]//failure"));
  for (const char* file : {"/cases.db", "/kernels.tsv"}) {
    EXPECT_FALSE(fs::exists(green + file));
    for (const std::string& kept : {baseline, last_run(), production_run()})
      EXPECT_TRUE(fs::exists(kept + file)) << kept << file;
  }
}

TEST_F(TwoTiers, NeitherStandsInForTheOther) {
  ASSERT_EQ(both(1).status, 0);
  ASSERT_EQ(script({"--promote", production_run()}).status, 0);
  EXPECT_EQ(both(2).status, 0) << last_report();
  EXPECT_THAT(last_report(), HasSubstr("nightly tier: there is no baseline"));
  // The nightly tier has more cases of the symbol than are lost.
  EXPECT_EQ(both(1, {}, {"--exclude", "*/m=22,*"}).status, 1);
  EXPECT_THAT(last_report(), HasSubstr("production tier against its baseline: lost coverage"));
}

TEST_F(TwoTiers, OptionsForTheNightlyTierAloneLeaveProductionOut) {
  const Words one{"--case", "cublasDgemm_v2/m=2,n=2,k=2"};
  const Words small = rows() + Words{"--filter=*/m=3,*"};
  for (const Words& options : {one, small, small + one}) {
    const Finished finished = script(Words{"13.0", "--"} + options);
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(listed("runs"), testing::SizeIs(1));
    EXPECT_THAT(listed("runs-production"), testing::IsEmpty());
  }
  EXPECT_EQ(script(Words{"13.0", "--tier=nightly", "--tier=production", "--"} + small).status, 2);
  EXPECT_THAT(last_report(), HasSubstr("Did not run: the production tier"));
}

TEST_F(TwoTiers, OnlyTheNamedOnesRunAndProductionNeverOnTheHost) {
  const auto night_of = [&](const Words& words) {
    return script(words + Words{"--"} + rows()).status;
  };
  EXPECT_EQ(night_of({"host", "13.0"}), 0);
  EXPECT_THAT(listed("runs"), testing::SizeIs(2));
  EXPECT_THAT(listed("runs-production"), testing::ElementsAre(HasSubstr("Stand-in-GPU")));
  EXPECT_EQ(night_of({"host"}), 0);
  EXPECT_EQ(night_of({"host", "--tier", "production"}), 2);

  EXPECT_EQ(night_of({"13.0", "--tier", "nightly"}), 0);
  EXPECT_THAT(listed("runs-production"), testing::IsEmpty());
  EXPECT_EQ(night_of({"13.0", "--tier", "production", "--tier", "quick"}), 0);
  EXPECT_EQ(run_json_in(last_run())["tier"], "production");
  EXPECT_EQ(run_json_in(listed("runs-quick").at(0))["tier"], "quick");
}

TEST_F(Nightly, RefusesARootInTheCheckoutAndABaselineThatIsGone) {
  EXPECT_EQ(script({"--root", SOURCE_FOLDER "/results", "host"}).status, 2);
  night(1, {});
  script({"--promote", last_run()});
  fs::remove_all(last_run());
  const Finished finished = night(2, {{"STANDIN_DRIVER_VERSION", "590.2"}});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("baselines/Stand-in-GPU_13.0"));
}

}  // namespace
}  // namespace cuconform::test
