// A routine that still passes, and has become much less accurate than in the baseline.
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

class Accuracy : public ProgramTest {
 protected:
  // Only the cases with n = 17 are struck, if the fault is to be narrow.
  std::string run_with(const Environment& environment, int seed = 0) const {
    return made(table(R"({"symbols": "cublasDgemm_v2", "quick": [
                          {"m": {"from": 20, "to": 39}, "n": [15, 16, 17, 18, 19], "k": 64}]})") +
                    Words{"--seed", std::to_string(seed)},
                environment);
  }
  static nlohmann::json lost(const std::string& base, const std::string& now, int status) {
    const Finished compared = program({"compare", base, now, "--json"});
    EXPECT_EQ(compared.status, status) << compared.out;
    return nlohmann::json::parse(compared.out).at("accuracy_lost");
  }
};

TEST_F(Accuracy, IsTheSameInAnotherRunAndWithAnotherSeed) {
  const std::string base = run_with({});
  EXPECT_THAT(lost(base, run_with({}), 0), testing::IsEmpty());
  EXPECT_THAT(lost(base, run_with({}, 500), 0), testing::IsEmpty());
}

TEST_F(Accuracy, ThatIsLostForASizeShowsInRunJsonAloneAndWithAnotherSeed) {
  const std::string base = run_with({});
  std::filesystem::remove(base + "/cases.db");
  const auto changes = lost(base, run_with(fault("tenfold-error"), 500), 1);
  EXPECT_THAT(changes.at(0)["detail"], HasSubstr("the typical error ratio went from"));
}

TEST_F(Accuracy, ThatIsLostInAFewCasesShowsCaseByCase) {
  const auto changes = lost(run_with({}), run_with(fault("tenfold-error", 17)), 1);
  EXPECT_THAT(changes.at(0)["example"], HasSubstr("n=17"));
}

}  // namespace
}  // namespace cuconform::test
