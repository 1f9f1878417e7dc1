// Cases that differ only in their seed share their transfers, and that changes no result.
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

class Bundles : public ProgramTest {
 protected:
  // With two sizes, neighbours in the plan differ, and so nothing is bundled.
  Words seeds_of(const std::string& symbol, const std::string& sizes = "5") const {
    const std::string axes = symbol.starts_with("cublas") ? "m,n,k" : "n";
    return table(R"({"symbols": ")" + symbol + R"(", "quick": [{")" + axes + R"(": )" + sizes +
                 R"(, "seed": {"from": 1, "to": 60}}]})") +
           Words{"--jobs", "1", "--retry-seconds", "0"};
  }

  // The fault strikes in the 21st call alone.
  Environment once_in_a_bundle(const std::string& name) const {
    return {{"STANDIN_FAULT", name}, {"STANDIN_WHEN", "late"}, {"STANDIN_ONCE", scratch / name}};
  }
  // The order of the cases is scattered, but always the same.
  static constexpr auto seed_of_that_call = ",seed=7";

  void expect_only_that_call_to_fail(const std::string& symbol, const Environment& fault,
                                     const std::string& check) {
    SCOPED_TRACE(testing::PrintToString(fault));
    auto failed = cases_in(made(seeds_of(symbol), fault));
    std::erase_if(failed, [](const auto& row) { return row["verdict"] == "pass"; });
    ASSERT_EQ(failed.size(), 1);
    EXPECT_THAT(failed[0]["id"], testing::EndsWith(seed_of_that_call));
    EXPECT_EQ(failed[0]["check"], check);
  }
};

TEST_F(Bundles, GiveTheResultsOfSingleCases) {
  for (const std::string symbol : {"cublasDgemm_v2", "cublasDgemmBatched", "cusolverDnDpotrf"}) {
    auto bundled = cases_in(made(seeds_of(symbol)));
    auto single = cases_in(made(seeds_of(symbol, "[5, 6]")));
    for (auto* rows : {&bundled, &single})
      for (nlohmann::json& row : *rows) row.erase("seconds");
    EXPECT_THAT(bundled, testing::SizeIs(60));
    EXPECT_THAT(bundled, testing::IsSubsetOf(single));
  }
}

TEST_F(Bundles, LoseNoFailureThatComesOnlyOnce) {
  for (const auto& [symbol, name, check] :
       {std::tuple("cublasDgemm_v2", "wrong", "product"),
        {"cublasDgemm_v2", "leaves-error", "status"},
        {"cublasDgemm_v2", "past-end", "guard"},
        {"cublasDgemm_v2", "input", "input-changed"},
        {"cusolverDnDpotrf", "trust-workspace", "residual"},
        {"cusolverDnDpotrf", "past-workspace", "workspace-guard"}}) {
    expect_only_that_call_to_fail(symbol, once_in_a_bundle(name), check);
  }
}

TEST_F(Bundles, GuardAndPoisonLargeWorkspacesToo) {
  for (const std::string extra : {"5000", "varies"})
    for (const auto& [name, check] : {std::pair("trust-workspace", "residual"),
                                      {"past-workspace", "workspace-guard"},
                                      {"before-workspace", "workspace-guard"}}) {
      std::filesystem::remove(scratch / name);
      Environment environment = once_in_a_bundle(name);
      environment["STANDIN_LWORK"] = extra;
      expect_only_that_call_to_fail("cusolverDnDpotrf", environment, check);
    }
}

TEST_F(Bundles, ALongSweepEndsThoughSomeLanesRest) {
  const Words cases = table(R"({"symbols": "cublasDgemm_v2",
                                "quick": [{"m,n,k": 2, "seed": {"from": 1, "to": 20000}}, {"m,n,k": [3, 4]}]})");
  EXPECT_EQ(run(cases + Words{"--jobs", "64"}).status, 0);
  EXPECT_EQ(summary()["counts"]["pass"], 20002);
}

TEST_F(Bundles, ADeathNamesEveryCaseThatWasUnderWay) {
  EXPECT_EQ(run(seeds_of("cublasDgemm_v2"), once_in_a_bundle("illegal-address")).status, 1);
  EXPECT_EQ(summary()["counts"]["pass"], 60);
  const auto findings = summary()["findings"];
  ASSERT_EQ(findings.size(), 1) << findings;
  EXPECT_THAT(findings[0]["in_flight"], testing::Contains(testing::EndsWith(seed_of_that_call)));
}

}  // namespace
}  // namespace cuconform::test
