#include <csignal>
#include <thread>

#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

class Hunt : public ProgramTest {
 protected:
  Words hunt_command(const Words& options, const std::string& toolkit = STANDIN_TOOLKIT) const {
    return Words{"hunt", "--toolkit", toolkit, "--out", scratch / "out", "--jobs", "2"} + options;
  }
  Finished hunt(const Words& options, const Environment& environment = {}) const {
    return program(hunt_command(options), environment);
  }
  static std::string run_of(const Finished& finished) { return lines_of(finished.out).at(0); }
  static nlohmann::json hunt_json(const std::filesystem::path& run) {
    return nlohmann::json::parse(read_file(run / "hunt.json"));
  }
  // However slow the machine, it goes on until it has tried so many cases.
  static Finished until(Index cases, Finished finished, const Environment& environment) {
    while (finished.status <= 1 && std::ssize(cases_in(run_of(finished))) < cases)
      finished = program({"hunt", "--resume", run_of(finished), "--seconds", "1"}, environment);
    return finished;
  }
  Finished hunt_for(Index cases, const Words& options, const Environment& environment = {}) const {
    return until(cases, hunt(options + Words{"--seconds", "1"}, environment), environment);
  }

  const Words small_gemm{"--case", "cublasDgemm_v2/m=4,n=4,k=4", "--seed", "1"};
};

TEST_F(Hunt, IsGreenOnASoundLibrary) {
  const Finished finished =
      hunt_for(3000, {"--tier", "quick", "--filter", "cublasDgemm*", "--filter", "cusolverDnDpotrf",
                      "--filter", "cusolverDnDsyevd", "--seed", "1"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("found no new cause"));
  EXPECT_EQ(summary()["tier"], "hunt");
  EXPECT_EQ(summary()["complete"], true);
}

TEST_F(Hunt, TellsTwoCausesOfOneCheckApartAndShrinksEach) {
  const Environment faulty = fault("two-conditions");
  const Finished finished = hunt_for(4000, small_gemm, faulty);
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("found 2 new causes"));
  Words examples;
  const nlohmann::json found = hunt_json(folder());
  for (const auto& cause : found["causes"]) examples.push_back(cause["example"]);
  ASSERT_THAT(
      examples,
      testing::UnorderedElementsAre(
          testing::MatchesRegex("cublasDgemm_v2/m=1,n=1,k=9,transa=[TC],matrix=zero"),
          testing::MatchesRegex("cublasDgemm_v2/m=1,n=1,k=1,transb=[TC],matrix=zero,pad(_c)?=1")));
  for (const std::string& id : examples) {
    EXPECT_EQ(run({"--case", id}, faulty).status, 1);
    EXPECT_EQ(run({"--case", id}).status, 0);
  }
}

// The fault adds 1, so here the result is the old C, and looks unwritten.
TEST_F(Hunt, TakesASymptomThatComesByChanceForNoNewCause) {
  const std::string id = "cublasDgemm_v2/m=1,n=1,k=1,transb=T,beta=-1,matrix=identity,pad=1";
  const Environment faulty = fault("two-conditions");
  hunt_for(1000, {"--case", id, "--exclude", "*transa=*"}, faulty);
  const nlohmann::json causes = hunt_json(folder())["causes"];
  ASSERT_EQ(causes.size(), 1) << causes;
  EXPECT_EQ(causes[0]["message"], "got 1, expected 0");
  EXPECT_THAT(program({"export", folder()}).out, HasSubstr("[unwritten]"));
}

TEST_F(Hunt, WritesARunThatTheOtherCommandsRead) {
  const std::string baseline = made(gemm_up_to(4));
  const Environment faulty = fault("wrong", 7);
  const std::string run = run_of(hunt_for(2000, small_gemm, faulty));
  EXPECT_THAT(run_json_in(run)["findings"][0]["example"].get<std::string>(),
              HasSubstr("/m=1,n=7,k=1"));
  EXPECT_THAT(program({"repro", run, "--out", scratch / "repro"}, faulty).err,
              HasSubstr("The reproducer agrees"));
  EXPECT_EQ(program({"compare", baseline, run}).status, 1);
  const Finished old_fault = program({"compare", baseline, run}, faulty);
  EXPECT_EQ(old_fault.status, 0) << old_fault.out;
  EXPECT_THAT(program({"promote", run, "--baselines", scratch / "baselines"}).err,
              HasSubstr("it is a hunt"));

  // A later hunt tries other cases, and so does not take back what this one found.
  EXPECT_EQ(hunt_for(10, small_gemm).status, 0);
  EXPECT_EQ(program({"report", scratch / "out", "--out", scratch / "report.html"}).status, 1);

  EXPECT_EQ(program({"accept", run, "--known-bugs", scratch / "bugs", "--reason", "r"}).status, 0);
  const Words replay{"--case", "cublasDgemm_v2/m=1,n=7,k=1,matrix=zero"};
  EXPECT_EQ(this->run(replay + Words{"--known-bugs", scratch / "bugs"}, faulty).status, 0);
}

TEST_F(Hunt, GoesOnAfterACrash) {
  const Finished finished = hunt_for(1000, small_gemm, fault("segfault", 7));
  EXPECT_EQ(finished.status, 1);
  const nlohmann::json causes = hunt_json(folder())["causes"];
  ASSERT_EQ(causes.size(), 1);
  EXPECT_EQ(causes[0]["harm"], "crash-or-corruption");
  EXPECT_EQ(causes[0]["example"], "cublasDgemm_v2/m=1,n=7,k=1,matrix=zero");
}

TEST_F(Hunt, UsesEveryGpu) {
  Environment second_is_faulty = fault("wrong", 4);
  second_is_faulty["STANDIN_GPUS"] = "Stand-in GPU,Stand-in GPU";
  second_is_faulty["STANDIN_FAULT_GPU"] = "1";
  EXPECT_EQ(hunt_for(2000, small_gemm, second_is_faulty).status, 1);
  const nlohmann::json cause = hunt_json(folder())["causes"].at(0);
  EXPECT_THAT(cause["message"].get<std::string>(), HasSubstr("GPU 1: "));
  EXPECT_EQ(cause["shrinking"], "did-not-fail-again");
}

TEST_F(Hunt, LeavesAFamilyAtItsFirstHang) {
  const Finished finished =
      hunt(small_gemm + Words{"--seconds", "200", "--timeout", "1"}, fault("hang"));
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("ends early"));
  EXPECT_THAT(finished.err, testing::ContainsRegex("timed out +cublasDgemm_v2/"));
  EXPECT_EQ(summary()["counts"]["timeout"], 1);
  EXPECT_EQ(summary()["complete"], true);
}

TEST_F(Hunt, DoesNotBlameALibraryWhereLapackFailsToo) {
  const Words beyond{"--case", "cusolverDnCpotri/n=1,matrix=exchange,scale=subnormal"};
  EXPECT_EQ(program(Words{"run", "--toolkit", "host", "--out", scratch / "plain"} + beyond).status,
            1);
  const Finished finished =
      until(500, program(hunt_command(beyond + Words{"--seconds", "0.5"}, "host")), {});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_GT(summary()["counts"]["skipped"], 0);
}

TEST_F(Hunt, LogsTheKernelsThatItReaches) {
  const std::string toolkit = std::filesystem::path(STANDIN_TOOLKIT).parent_path() / "with_cupti";
  const Finished finished =
      until(1000, program(hunt_command(small_gemm + Words{"--seconds", "0.5"}, toolkit)), {});
  EXPECT_THAT(finished.err, testing::ContainsRegex("1 symbol with [0-9]+ kernels"));
  EXPECT_GT(lines_of(read_file(folder() / "kernels.tsv")).size(), 20);
}

TEST_F(Hunt, IsResumedAfterAKillWithoutRunningACaseTwice) {
  for (const int signal : {SIGINT, SIGKILL}) {
    remove_all(scratch / "out");
    Process first(Words{CUCONFORM_PROGRAM} + hunt_command(small_gemm + Words{"--seconds", "250"}),
                  with_standin({{"STANDIN_CALL_MS", "2"}}));
    while (folder().empty() || cases().empty())
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    first.signal(signal);
    EXPECT_EQ(first.wait().status, signal == SIGINT ? 3 : 128 + SIGKILL);
    const auto before = cases();
    // Rather than wait for the rest of its time.
    nlohmann::json state = hunt_json(folder());
    EXPECT_LT(state["searched"], 250);
    state["seconds"] = state["searched"].get<double>() + 1;
    write_file(folder() / "hunt.json", state.dump());

    const Finished rest = program({"run", "--resume", folder()});
    EXPECT_EQ(rest.status, 0) << rest.err;
    EXPECT_GE(hunt_json(folder())["searched"], state["seconds"]);
    const auto after = cases();
    EXPECT_GT(after.size(), before.size());
    EXPECT_EQ(after.size(), summary()["counts"]["pass"].get<std::size_t>() +
                                summary()["counts"].value("unavailable", 0));
    EXPECT_THAT(after, testing::Contains(before.back()));
  }
}

TEST_F(Hunt, ShardsGoTheirOwnWaysAndMerge) {
  Words shards;
  std::set<std::string> ids;
  std::size_t of_the_shards = 0;
  for (const char* shard : {"1/2", "2/2"}) {
    shards.push_back(run_of(hunt_for(500, {small_gemm[0], small_gemm[1], "--shard", shard})));
    for (const auto& each : cases_in(shards.back())) {
      ids.insert(each["id"]);
      ++of_the_shards;
    }
  }
  EXPECT_GT(ids.size(), of_the_shards * 3 / 4);
  EXPECT_LT(ids.size(), of_the_shards);
  const Finished merged = program(Words{"merge", "--out", scratch / "merged"} + shards);
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_EQ(cases_in(run_of(merged)).size(), ids.size());
  EXPECT_EQ(program({"merge", "--out", scratch / "half", shards[0]}).status, 3);
}

TEST_F(Hunt, AShardThatPassedACaseDoesNotHideItsFailureInAnother) {
  for (const std::string faulty : {"1/2", "2/2"}) {
    Words shards;
    nlohmann::json failures;
    for (const char* shard : {"1/2", "2/2"}) {
      shards.push_back(run_of(hunt_for(500, {small_gemm[0], small_gemm[1], "--shard", shard},
                                       shard == faulty ? fault("wrong", 4) : Environment())));
      if (shard == faulty) failures = run_json_in(shards.back())["counts"]["fail"];
    }
    const Finished merged = program(Words{"merge", "--out", scratch / "merged"} + shards);
    EXPECT_EQ(merged.status, 1);
    EXPECT_EQ(run_json_in(run_of(merged))["counts"]["fail"], failures) << faulty;
  }
}

TEST_F(Hunt, NamesWhatIsWrongWithItsCommandLine) {
  EXPECT_THAT(hunt(small_gemm).err, HasSubstr("--seconds"));
  EXPECT_EQ(hunt({"--seconds", "1", "--filter", "cublasDgem"}).status, 2);
  EXPECT_EQ(hunt(small_gemm + Words{"--seconds", "1", "--shard", "3/2"}).status, 2);
  EXPECT_THAT(program({"hunt", "--resume", made(gemm_up_to(1))}).err, HasSubstr("is not a hunt"));
}

TEST_F(Hunt, GivesNoVerdictIfNothingCouldRun) {
  EXPECT_EQ(hunt({"--seconds", "200", "--case", "cublasSgemm_v2/m=4,n=4,k=4"}).status, 3);
}

}  // namespace
}  // namespace cuconform::test
