#include "harness/commands/repro/simpler_input.hpp"

#include <gmock/gmock.h>

namespace cuconform::test {
namespace {

Probe probe_on(const std::string& id, std::vector<Matrix> members) {
  return {CaseId::parse(id), std::make_shared<StoredInput>(StoredInput{{"A", std::move(members)}})};
}

std::vector<double> parts_of(const std::optional<Probe>& probe) {
  if (!probe) return {};
  const auto& parts = probe->input->at("A").plain.at(0).parts();
  return {parts.begin(), parts.end()};
}

TEST(SimplerInput, IsCutFromEitherCornerOfTheChosenMember) {
  const Matrix counted =
      Matrix::of(3, 3, false, [](Index i, Index j) { return static_cast<double>(10 * i + j); });
  const Probe stack = probe_on("cublasDgetrfBatched/n=3,batch=2,data=x", {Matrix(3, 3), counted});
  const CaseId second = CaseId::parse("cublasDgetrfBatched/n=2,member=1");
  EXPECT_THAT(parts_of(recast(stack, second)), testing::ElementsAre(0, 10, 1, 11));
  EXPECT_THAT(parts_of(recast(stack, second, true)), testing::ElementsAre(11, 21, 12, 22));
  EXPECT_FALSE(recast(stack, CaseId::parse("cublasDgetrfBatched/n=4")));
  EXPECT_FALSE(recast(stack, CaseId::parse("cublasDgetrfBatched/n=3,batch=2,member=1")));
}

TEST(SimplerInput, LosesBitsAndEntriesUntilTheFaultWouldGo) {
  const std::vector values{0.3, 1234.5678, -77.7, 1e-9};
  Probe probe = probe_on("cusolverDnDgeqrf/m=4,n=1,data=x", {Matrix::column(values)});
  const auto still_fails = [&](const Probe& offered) {
    const auto parts = parts_of(offered);
    if (parts[1] < 1000 || parts[2] >= 0) return false;
    probe = offered;
    return true;
  };
  while (offer_plainer_values(Probe(probe), still_fails)) {
  }
  EXPECT_THAT(parts_of(probe), testing::ElementsAre(0, 1280, -128, 0));
}

}  // namespace
}  // namespace cuconform::test
