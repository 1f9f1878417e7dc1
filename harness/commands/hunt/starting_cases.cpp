#include "harness/commands/hunt/starting_cases.hpp"

#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

constexpr Index most_of_a_symbol = 1024;

// Reservoir sampling.
struct Reservoir {
  void offer(const std::string& id, Random& random) {
    if (++offered <= most_of_a_symbol)
      ids.push_back(id);
    else if (const Index place = random.below(offered); place < most_of_a_symbol)
      ids[place] = id;
  }

  Index offered = 0;
  std::vector<std::string> ids;
};

}  // namespace

StartingCases::StartingCases(const Selection& selection, Random random) : selection_(selection) {
  std::map<const Symbol*, std::pair<Reservoir, Reservoir>> samples;
  selection.for_each_id([&](const CaseId& id, const PlannedCase& planned) {
    if (!id.data().empty()) return;
    auto& [ordinary, others] = samples[&id.symbol()];
    (is_an_ordinary_call(id) ? ordinary : others).offer(planned.id, random);
  });
  // Whoever selects only the others means them.
  const bool has_ordinary_calls =
      std::ranges::any_of(samples, [](const auto& each) { return each.second.first.offered > 0; });
  for (auto& [symbol, sample] : samples)
    if (auto& ids = (has_ordinary_calls ? sample.first : sample.second).ids; !ids.empty())
      families_[symbol->family][symbol] = std::move(ids);
  if (families_.empty())
    throw UsageError("a hunt makes its own inputs, so it cannot start from a case with data=");
}

}  // namespace cuconform
