// A reproducer can make every check that a table's case has.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "harness/commands/repro/support_header.hpp"
#include "harness/model/cases/case.hpp"
#include "harness/schedule/selection.hpp"

namespace cuconform::test {
namespace {

class FunctionsOfChecks {
 public:
  std::set<std::string_view> called;
  std::set<std::string> lacking;

  void add(const Check& check, std::string_view family) {
    family_ = family;
    add(check.got, false);
    // A sum is worked out over magnitudes too, so no part of it can be listed as values.
    add(check.want, check.kind == Check::Kind::near_each);
    for (const Expression& factor : check.norms) add(factor, false);
    for (const Expression& condition : check.only_if_zero) add(condition, false);
    if (check.alternative) add(*check.alternative, family);
  }

 private:
  // Whether it reads a result.
  bool add(const Expression& expression, bool in_a_sum) {
    const Expression::Node& node = expression.node();
    if (node.leaf) return !node.leaf->before_the_call;
    if (node.function == nullptr) return false;
    bool reads_a_result = false;
    for (const Expression& argument : node.arguments)
      reads_a_result = add(argument, in_a_sum) || reads_a_result;
    if (node.portable == Portable::yes)
      called.insert(node.name);
    else if (reads_a_result || in_a_sum)
      lacking.insert(fmt::format("{} in {}", node.name, family_));
    return reads_a_result;
  }

  std::string_view family_;
};

std::vector<NamedCheck> checks_of(const CaseId& id) {
  try {
    return Case::record(id, nullptr, std::nullopt).contract.checks;
  } catch (const Unavailable&) {
    return {};
  }
}

TEST(PortableChecks, ServeEveryCaseOfTheNightlyTier) {
  FunctionsOfChecks functions;
  const KnownBugs known({});
  Selection({.tier = Tier::nightly}, known).for_each([&](const PlannedCase& each) {
    const CaseId id = CaseId::parse(each.id);
    for (const NamedCheck& named : checks_of(id)) functions.add(named.check, id.symbol().family);
  });
  EXPECT_THAT(functions.lacking, testing::IsEmpty());
  EXPECT_GT(functions.called.size(), 60U);
  for (const std::string_view name : functions.called)
    EXPECT_TRUE(name == "product" || name == "sum" ||
                support_header().find(fmt::format("inline Matrix {}(", name)) != std::string::npos)
        << name;
}

}  // namespace
}  // namespace cuconform::test
