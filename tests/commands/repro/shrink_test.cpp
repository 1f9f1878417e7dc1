#include "tests/commands/repro/repro_folder.hpp"

namespace cuconform::test {
namespace {

using Shrink = ReproTest;

Environment at_sizes(const std::string& name, const std::string& sizes) {
  return unbuilt({{"STANDIN_FAULT", name}, {"STANDIN_FAULT_N", sizes}});
}

TEST_F(Shrink, FindsTheSmallestOfScatteredSizesAndDropsEveryOption) {
  const Finished done =
      repro({"cusolverDnDsyevd/n=110,uplo=U,matrix=hilbert,pad=7,offset=1,seed=3"},
            at_sizes("wrong", "16,17,19,55,110"));
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(done.out, out().string() + '\n');
  EXPECT_EQ(written_case(), "cusolverDnDsyevd/n=16,matrix=zero");
  EXPECT_THAT(file("REPORT.md"), HasSubstr("- Passes: `n=15`\n- Fails the same way: `n=17`, "));
}

TEST_F(Shrink, FindsTheOneBadMemberOfABatch) {
  Environment environment = unbuilt(fault("returns-diagonal"));
  environment["STANDIN_CUSOLVER_VERSION"] = "9.2.0";
  const Finished done =
      repro({"cusolverDnDsyevjBatched/n=4,matrix=normal,batch=4000"}, environment);
  EXPECT_THAT(written_case(),
              testing::MatchesRegex("cusolverDnDsyevjBatched/n=2,matrix=integers(,seed=[0-9]+)?"));
  EXPECT_THAT(done.err, HasSubstr("syevjbatched-returns-diagonal"));
}

TEST_F(Shrink, KeepsWhatTheFaultNeeds) {
  repro({"cublasDgemm_v2/m=20,n=30,k=40,pad=7,transa=T"}, unbuilt(fault("padding")));
  EXPECT_EQ(written_case(), "cublasDgemm_v2/m=1,n=1,k=1,matrix=zero,pad=1");
  repro({"cublasDgemm_v2/m=9,n=9,k=3000"}, unbuilt(fault("drop-tail")));
  EXPECT_EQ(written_case(), "cublasDgemm_v2/m=1,n=1,k=65,matrix=ones");
}

TEST_F(Shrink, DoesNotTurnANewFailureIntoAKnownBug) {
  write_file(scratch / "bugs/twice.json", R"({"id": "twice", "title": "t", "library": "cusolver",
      "triggers": [{"routines": "syevd", "when": {"n": {"from": 6}},
                    "input": {"rank": {"to": 1}},
                    "checks": ["orthogonality", "residual"], "allows": "dependent-vectors"}],
      "pinned": ["cusolverDnDsyevd/n=17,matrix=ones"]})");
  const Words site{"--known-bugs", scratch / "bugs"};
  repro(site + Words{"cusolverDnDsyevd/n=20,matrix=identity"}, at_sizes("repeat-vector", "8,20"));
  EXPECT_EQ(written_case(), "cusolverDnDsyevd/n=8,matrix=identity") << "zero is the known bug's";
  repro(site + Words{"twice"}, at_sizes("repeat-vector", "3,8,17"));
  EXPECT_EQ(written_case(), "cusolverDnDsyevd/n=8,matrix=zero");
}

TEST_F(Shrink, SurvivesCrashes) {
  for (const auto& [death, shown] : std::map<std::string, std::string>{
           {"segfault", "SIGSEGV"}, {"illegal-address", "CUDA_ERROR_ILLEGAL_ADDRESS"}}) {
    EXPECT_EQ(repro({"cusolverDnDpotrf/n=40,pad=2"}, at_sizes(death, "7,9,40")).status, 0);
    EXPECT_EQ(written_case(), "cusolverDnDpotrf/n=7,matrix=zero");
    EXPECT_THAT(file("REPORT.md"),
                testing::StartsWith("# cusolverDnDpotrf crashes with " + shown + " (n = 7)"));
  }
}

TEST_F(Shrink, StopsAtItsBudget) {
  Environment slow = at_sizes("wrong", "100");
  slow["STANDIN_CALL_MS"] = "100";
  const Finished done = repro({"cusolverDnDsyevd/n=100", "--budget", "0.5"}, slow);
  EXPECT_EQ(done.status, 0);
  EXPECT_THAT(done.err, HasSubstr("ran out of time"));
  EXPECT_EQ(written_case(), "cusolverDnDsyevd/n=100");
}

TEST_F(Shrink, TriesAnIntermittentFaultSeveralTimes) {
  Environment environment = at_sizes("wrong", "5,30");
  environment["STANDIN_WHEN"] = "third";
  repro({"cusolverDnDsyevd/n=30"}, environment);
  EXPECT_EQ(written_case(), "cusolverDnDsyevd/n=5,matrix=zero");
  EXPECT_THAT(file("REPORT.md"), HasSubstr("It shows sometimes: "));
  EXPECT_EQ(
      shell(build_line() + " && ./repro", {{"STANDIN_FAULT", "wrong"}, {"STANDIN_WHEN", "third"}})
          .status,
      1);
}

TEST_F(Shrink, ReplacesAUsersMatrixWhereAGeneratedOneWillDo) {
  // The stand-in's fault needs a first entry below -1.
  write_file(scratch / "a.txt", "-7.3 0.31 0.2\n0.31 2.9 0.55\n0.2 0.55 1.1\n");
  const Environment environment = unbuilt(fault("returns-diagonal"));
  ASSERT_EQ(program({"check", "cusolverDnDsyevd", "--input", scratch / "a.txt", "--toolkit",
                     STANDIN_TOOLKIT, "--out", scratch / "out"},
                    environment)
                .status,
            1);
  EXPECT_EQ(program({"repro", folder(), "--out", out()}, environment).status, 0);
  EXPECT_THAT(written_case(), testing::StartsWith("cusolverDnDsyevd/n=2,matrix=integers"));
}

}  // namespace
}  // namespace cuconform::test
