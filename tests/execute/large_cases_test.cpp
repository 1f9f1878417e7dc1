// Cases that the stand-in's GPU makes and checks, and that the host confirms.
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

using LargeCase = ProgramTest;

const std::string large_gemm = "cublasDgemm_v2/m=700,n=750,k=70,pad=1,terms=telescoping";

TEST_F(LargeCase, HasTheSameInputOnAGpuAsOnTheHost) {
  const auto on_the_gpu = cases_in(made({"--case", large_gemm})).at(0);
  const Finished control =
      program({"run", "--toolkit", "host", "--out", scratch / "host", "--case", large_gemm});
  const auto on_the_host = cases_in(lines_of(control.out).at(0)).at(0);
  EXPECT_EQ(on_the_gpu["verdict"], "pass");
  EXPECT_EQ(on_the_host["verdict"], "pass");
  EXPECT_EQ(on_the_gpu["input_hash"], on_the_host["input_hash"]);
}

TEST_F(LargeCase, FailsWithTheHostsDescription) {
  const auto passed = cases_in(made({"--case", large_gemm})).at(0);
  for (const auto& [planted, words] :
       std::map<std::string, std::string>{{"wrong", "entry (0,0)"},
                                          {"drop-tail", "[drops-k-tail]"},
                                          {"unwritten", "unwritten"},
                                          {"padding", "padding-of-C"},
                                          {"past-end", "past-C"},
                                          {"before-start", "before-C"},
                                          {"input", "inside-B"},
                                          {"status", "INTERNAL_ERROR"}}) {
    const auto row =
        cases_in(made({"--case", large_gemm, "--retry-seconds", "0"}, fault(planted))).at(0);
    EXPECT_EQ(row["verdict"], "fail") << planted;
    EXPECT_THAT(row["message"], HasSubstr(words));
    EXPECT_EQ(row["input_hash"], passed["input_hash"]);
  }
}

TEST_F(LargeCase, ShowsALossOfPrecisionOnRandomInput) {
  EXPECT_EQ(run({"--case", "cublasDgemm_v2/m=700,n=750,k=9", "--retry-seconds", "0"},
                fault("single-precision"))
                .status,
            1);
}

TEST_F(LargeCase, SharesASmallPoolAmongLanes) {
  const Words rows = table(R"({"symbols": "cublasDgemm_v2", "quick": [
      {"m": 800, "n": {"from": 700, "to": 1400, "step": 100}, "k": 4, "terms": "telescoping"}]})");
  EXPECT_EQ(run(rows + Words{"--jobs", "4"}, {{"STANDIN_GPU_MEMORY", "400000000"}}).status, 0);
  EXPECT_EQ(summary()["counts"]["pass"], 8);
}

TEST_F(LargeCase, IsTimedBesideOthersThatWaitForThePool) {
  const Words rows = table(R"({"symbols": "cublasDgemm_v2", "production": [
      {"timed": true, "m": 800, "n": [700, 701, 702], "k": 2}, {"m,n,k": 3}]})");
  EXPECT_EQ(run(rows + Words{"--tier", "production", "--jobs", "3"},
                {{"STANDIN_GPU_MEMORY", "400000000"}})
                .status,
            0);
  EXPECT_EQ(summary()["timings"].size(), 3);
}

TEST_F(LargeCase, HasNoSurvivorInSelftestOnAGpu) {
  const Finished result = program(
      {"selftest", "--gpu", "--json", "--case",
       "cublasLtMatmul/m=512,n=512,k=528,transa=T,types=e4m3_e5m2_bf16_e5m2,terms=telescoping"});
  const auto json = nlohmann::json::parse(result.out);
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_EQ(json["device"]["name"], "Stand-in GPU");
  EXPECT_EQ(json["device"]["planted"],
            json["planted"].get<int>() - json["kinds"]["zeroed"]["planted"].get<int>());
  for (const char* kind : {"off-by-one", "term-dropped", "tile-unwritten"})
    EXPECT_GT(json["kinds"][kind]["caught"], 0) << kind;
}

TEST_F(LargeCase, MayBeOffByOneInABiasGradientOnlyIfItsTermsAreRounded) {
  for (const auto& [epilogue, planted] : {std::pair("dgelu_bgrad", 23), {"bgrada", 30}}) {
    const Finished result =
        program({"selftest", "--json", "--case",
                 std::string("cublasLtMatmul/m=64,n=248,k=1700,transb=T,types=bf16_bf16_f32,"
                             "terms=telescoping,epilogue=") +
                     epilogue});
    EXPECT_EQ(result.status, 0) << result.out;
    EXPECT_EQ(nlohmann::json::parse(result.out)["kinds"]["off-by-one"]["caught"], planted);
  }
}

TEST_F(LargeCase, MayNotBeOffByOneInABiasGradientWhoseLimitIsTight) {
  const Finished result = program(
      {"selftest", "--json", "--case",
       "cublasLtMatmul/m=8,n=8,k=64,transb=T,types=f32,terms=telescoping,epilogue=dgelu_bgrad"});
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_EQ(nlohmann::json::parse(result.out)["kinds"]["off-by-one"]["caught"], 8 * 8 + 8);
}

TEST_F(LargeCase, HasFaultsPlantedInALongVectorByItsNormAsAColumn) {
  const Finished result = program({"selftest", "--case", "cublasStrsv_v2/n=730"});
  EXPECT_EQ(result.status, 0) << result.out;
}

}  // namespace
}  // namespace cuconform::test
