// Whether the same input gives the same bits.
#include "tests/support/stored_runs.hpp"

namespace cuconform::test {
namespace {

class Bits : public StoredRuns {
 protected:
  std::string without_cases(const std::string& run) { return stored(run_json_in(run)); }
};

TEST_F(Bits, ThatChangeAreNamedAndAreNoRegressionUnlessAskedFor) {
  const std::string base = made(gemm_up_to(20));
  const std::string now = made(gemm_up_to(20), fault("last-bit", 9));
  for (const std::string& run : {now, without_cases(now)}) {
    const RunJson result = of_folders(base, run);
    EXPECT_EQ(result["status"], 0);
    EXPECT_EQ(result["bits_changed"].at(0)["names"], RunJson({"cublasDgemm_v2"}));
    EXPECT_EQ(result["bits_changed"].at(0)["detail"],
              "in the cases that both pass, the error is about the same");
    EXPECT_EQ(of_folders(base, run, {"--same-bits"})["status"], 1);
  }
  EXPECT_EQ(of_folders(base, now)["bits_changed"].at(0)["example"], "cublasDgemm_v2/m=9,n=9,k=9");

  const Words report{"report", now, "--baseline", base, "--out", scratch / "r.md"};
  EXPECT_THAT(program(report).err, HasSubstr("the bits have changed for 1 of 1 symbol, and the "
                                             "error has grown for none of them."));
  EXPECT_EQ(program(report).status, 0);
  EXPECT_EQ(program(report + Words{"--same-bits"}).status, 1);
}

TEST_F(Bits, ThatStayPassWhateverTheNumberOfLanes) {
  const RunJson result = of_folders(made(gemm_up_to(20) + Words{"--jobs", "1"}),
                                    made(gemm_up_to(20) + Words{"--jobs", "3"}), {"--same-bits"});
  EXPECT_EQ(result["status"], 0);
  EXPECT_EQ(result["bits_compared"], 1);
}

TEST_F(Bits, ComeWithWhatTheyDidToTheError) {
  const std::string exact = made(gemm_up_to(20));
  const std::string coarse = made(gemm_up_to(20), fault("rounds-up"));
  EXPECT_THAT(of_folders(exact, coarse)["errors_grew"].at(0)["detail"],
              HasSubstr("the mean error ratio went from"));
  EXPECT_EQ(of_folders(coarse, exact)["bits_changed"].at(0)["detail"],
            "in the cases that both pass, the error is smaller");
}

TEST_F(Bits, AreNotThoughtToChangeBecauseAnotherCaseWasFixed) {
  const std::string base = made(gemm_up_to(20), fault("wrong", 4));
  const std::string now = made(gemm_up_to(20));
  EXPECT_EQ(of_folders(base, now, {"--same-bits"})["status"], 0);
  const RunJson unknown = of_folders(without_cases(base), now, {"--same-bits"});
  EXPECT_EQ(unknown["status"], 3);
  EXPECT_THAT(unknown["bits_changed"], testing::IsEmpty());
}

TEST_F(Bits, OfAnotherSeedGiveNoVerdict) {
  const std::string base = made(gemm_up_to(9));
  const std::string now = made(gemm_up_to(9) + Words{"--seed", "5"});
  EXPECT_EQ(of_folders(base, now)["status"], 0);
  EXPECT_EQ(of_folders(base, now, {"--same-bits"})["status"], 3);
}

TEST_F(Bits, ThatCannotBeComparedGiveNoVerdictBesideAnotherRunEither) {
  RunJson older = run_json_in(made(gemm_up_to(9)));
  older["symbols"]["cublasDgemm_v2"].erase("output_hash");
  const Words report{"report", "--baseline",     stored(older),
                     "--out",  scratch / "r.md", made(gemm_up_to(9))};
  for (const Words& other :
       {Words{"--explore", "--no-timing", "--seed", "5"}, Words{"--no-timing"}}) {
    const Words both = report + Words{made(gemm_up_to(9) + other)};
    EXPECT_EQ(program(both).status, 0);
    const Finished finished = program(both + Words{"--same-bits"});
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(finished.err, HasSubstr("the bits of 1 of 1 symbols cannot be compared"));
  }
}

TEST_F(Bits, AreKeptOnlyWhereTheLibraryMustRepeatThem) {
  const Finished finished =
      program({"run", "--toolkit", "host", "--out", scratch / "out", "--case", "cublasDsymv_v2/n=5",
               "--case", "cublasDsymv_v2/n=5,mode=nondeterministic"});
  const auto rows = cases_in(lines_of(finished.out).at(0));
  EXPECT_THAT(rows.at(0)["output_hash"], testing::MatchesRegex("[0-9a-f]{16}"));
  EXPECT_TRUE(rows.at(1)["output_hash"].is_null());
}

}  // namespace
}  // namespace cuconform::test
