// Rows that take their sizes and options from other rows.
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

using testing::Contains;
using testing::Each;

class Borrowing : public ProgramTest {
 protected:
  Words borrowed(const std::string& rows, const Words& options = {}) const {
    const Finished listed = program(Words{"list", "--filter", "*condition=*"} + options +
                                    table(R"({"symbols": "cusolverDnDsyevd", )" + rows + "}"));
    return lines_of(listed.out);
  }
};

TEST_F(Borrowing, TakesOnlyOrdinaryCallsWithinItsBoundsAndItsTier) {
  const Words ids = borrowed(R"("nightly": [{"n": 6}], "quick": [
      {"n": [0, 5, 200]}, {"n": 7, "plant": "nan"}, {"n": 9, "lend": false}, {"n": 8, "illegal": "lda"},
      {"borrow": true, "condition": "zero_workspace", "length": {"to": 100}, "sample": 9}])",
                             {"--tier", "nightly"});
  EXPECT_THAT(ids, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(ids, Each(testing::StartsWith("cusolverDnDsyevd/n=5,")));
}

TEST_F(Borrowing, BringsRareSizesAndOtherOptionsTogether) {
  const Words ids = borrowed(
      R"("quick": [{"n": 3, "seed": {"from": 0, "to": 999}}, {"n": [100, 101, 102, 103, 104, 105]},
      {"borrow": true, "condition": "large_workspace", "sample": 12}])");
  EXPECT_THAT(ids, Contains(testing::ContainsRegex("n=10.,jobz=N")));
}

TEST_F(Borrowing, PicksTheSameCasesForEverySeed) {
  const std::string rows = R"("quick": [{"n": {"from": 1, "to": 99}, "seed": 1},
      {"borrow": true, "condition": "unmapped_after", "sample": 5}])";
  Words expected = borrowed(rows);
  for (std::string& id : expected) id += '0';
  EXPECT_THAT(expected, testing::SizeIs(5));
  EXPECT_EQ(borrowed(rows, {"--seed", "9"}), expected);
}

}  // namespace
}  // namespace cuconform::test
