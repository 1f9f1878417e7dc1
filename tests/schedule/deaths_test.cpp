// A library that kills the worker costs one case, and not the run.
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

struct Killer {
  std::string fault;
  std::string verdict;
  std::string message;
};

void PrintTo(const Killer& killer, std::ostream* out) { *out << killer.fault; }

class DeadlyFault : public ProgramTest, public testing::WithParamInterface<Killer> {};

TEST_P(DeadlyFault, CostsOneCase) {
  Environment environment = fault(GetParam().fault, 17);
  environment["STANDIN_CALL_MS"] = "5";  // so that innocent cases are in flight
  const Finished result = run(gemm_up_to(40) + Words{"--jobs", "4", "--timeout", "2"}, environment);

  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(summary()["complete"], true);
  EXPECT_EQ(summary()["counts"]["pass"], 39);
  const auto findings = summary()["findings"];
  ASSERT_EQ(findings.size(), 1) << findings;
  EXPECT_EQ(findings[0]["verdict"], GetParam().verdict);
  EXPECT_EQ(findings[0]["example"], "cublasDgemm_v2/m=17,n=17,k=17");
  EXPECT_THAT(findings[0]["message"], HasSubstr(GetParam().message));
}

INSTANTIATE_TEST_SUITE_P(
    All, DeadlyFault,
    testing::Values(Killer{"segfault", "crash", "SIGSEGV"},
                    Killer{"abort", "crash", "assertion <a & \"b\", c> failed"},
                    Killer{"exit", "crash", "exit-status-0"},
                    Killer{"illegal-address", "crash", "CUDA_ERROR_ILLEGAL_ADDRESS"},
                    Killer{"hang", "timeout", "no answer in 2 s"}));

using Deaths = ProgramTest;

TEST_F(Deaths, OneThatNoCaseRepeatsIsStillAFinding) {
  Environment once = fault("segfault", 17);
  once["STANDIN_ONCE"] = scratch / "struck";
  EXPECT_EQ(
      run(gemm_up_to(40) + Words{"--jobs", "4", "--junit", scratch / "junit.xml"}, once).status, 1);
  EXPECT_EQ(summary()["counts"]["pass"], 40);
  const auto finding = summary()["findings"].at(0);
  EXPECT_EQ(finding["verdict"], "crash");
  EXPECT_THAT(finding["in_flight"].get<Words>(),
              testing::Contains("cublasDgemm_v2/m=17,n=17,k=17"));
  EXPECT_THAT(read_file(scratch / "junit.xml"), HasSubstr("failures=\"1\""));
}

TEST_F(Deaths, AKillFromOutsideOnlyRequeues) {
  Environment once = fault("killed", 17);
  once["STANDIN_ONCE"] = scratch / "struck";
  EXPECT_EQ(run(gemm_up_to(40), once).status, 0);
  EXPECT_TRUE(exists(scratch / "struck"));
  EXPECT_EQ(summary()["counts"]["pass"], 40);
}

TEST_F(Deaths, ACaseThatIsAlwaysKilledIsNotChargedToTheVendor) {
  EXPECT_EQ(run(gemm_up_to(20), fault("killed", 17)).status, 3);
  EXPECT_EQ(summary()["counts"]["pass"], 19);
  EXPECT_EQ(cases().at(16)["verdict"], "error");
}

TEST_F(Deaths, AKnownCrashRunsAloneAndIsKnown) {
  write_file(scratch / "bugs/site.json",
             R"({"id": "site", "title": "t", "library": "cublas", "triggers":
      [{"symbols": "cublasDgemm_v2", "when": {"n": 17}, "checks": "crash", "symptom": "CUDA_ERROR_ILLEGAL_ADDRESS"}]})");
  const Words options = gemm_up_to(40) + Words{"--known-bugs", scratch / "bugs", "--jobs", "4"};
  EXPECT_EQ(run(options, fault("illegal-address", 17)).status, 0);
  EXPECT_EQ(summary()["counts"]["known"], 1);
  EXPECT_EQ(summary()["known_bugs"]["site"], "present");
  EXPECT_EQ(run(options, fault("segfault", 17)).status, 1);
}

TEST_F(Deaths, ACaseThatIsKnownToOverrunItsWorkspaceRunsAlone) {
  const Environment crowded{
      {"STANDIN_FAULT", "wrong"}, {"STANDIN_WHEN", "crowded"}, {"STANDIN_CALL_MS", "2"}};
  const Words options = gemm_up_to(40) + Words{"--jobs", "4", "--retry-seconds", "0"};
  ASSERT_EQ(run(options, crowded).status, 1);
  write_file(scratch / "bugs/site.json",
             R"({"id": "site", "title": "t", "library": "cublas", "triggers":
      [{"symbols": "cublasDgemm_v2", "checks": "workspace-guard"}]})");
  remove_all(scratch / "out");
  EXPECT_EQ(run(options + Words{"--known-bugs", scratch / "bugs"}, crowded).status, 0);
  EXPECT_EQ(summary()["counts"]["pass"], 40);
}

TEST_F(Deaths, AQueryThatIsKnownToHangIsNotWaitedForLong) {
  write_file(scratch / "bugs/site.json",
             R"({"id": "site", "title": "t", "library": "cusolver", "triggers":
      [{"symbols": "cusolverDnDpotrf", "when": {"run": "query"}, "checks": "timeout"}]})");
  EXPECT_EQ(run({"--known-bugs", scratch / "bugs", "--case", "cusolverDnDpotrf/n=9,run=query"},
                {{"STANDIN_FAULT", "slow-lwork"}})
                .status,
            0);
  EXPECT_THAT(cases().at(0)["message"], HasSubstr("no answer in 5 s"));
}

TEST_F(Deaths, KnownCrashesAlsoRunOnAGpuThatServesOneProcess) {
  write_file(scratch / "bugs/site.json",
             R"({"id": "site", "title": "t", "library": "cublas", "triggers":
      [{"symbols": "cublasDgemm_v2", "when": {"n": [5, 6, 7, 8]}, "checks": "crash"}]})");
  Environment environment = fault("segfault");
  environment["STANDIN_FAULT_N"] = "5,6,8";
  environment["STANDIN_EXCLUSIVE"] = scratch / "gpu";
  const Finished result =
      run(gemm_up_to(20) + Words{"--known-bugs", scratch / "bugs", "--jobs", "8"}, environment);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(summary()["counts"]["known"], 3);
  EXPECT_EQ(summary()["counts"]["pass"], 17);
}

TEST_F(Deaths, ASlowFirstHandleIsExplainedAndIsNoTimeout) {
  const Finished result =
      run(gemm_up_to(3) + Words{"--timeout", "1"},
          {{"STANDIN_HANDLE_MS", "3000"}, {"STANDIN_RUNTIME_VERSION", "11010"}});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("CUDA 11.1 predates this GPU, so the driver compiles"));
  EXPECT_EQ(summary()["environment"]["predates_gpu"], true);
}

}  // namespace
}  // namespace cuconform::test
