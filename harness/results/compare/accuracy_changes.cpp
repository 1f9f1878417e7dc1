#include "harness/results/compare/accuracy_changes.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "harness/results/compare/same_cases.hpp"

namespace cuconform {
namespace {

// Well beyond what another seed or another order of summing does to a mean.
constexpr double growth_of_a_typical_ratio = 4;
// One case's error is a matter of luck, which is as often good as bad. So it takes many cases
// whose error grew by this factor, and few whose error shrank by it.
constexpr double growth_of_one_ratio = 5;
constexpr Index fewest_that_grew = 12;
constexpr Index grew_for_each_that_shrank = 8;

std::optional<Change> growth_by_size(const std::string& name, const SymbolSummary& before,
                                     const SymbolSummary& after) {
  for (const auto& [size, now] : after.typical_ratios) {
    const auto found = before.typical_ratios.find(size);
    if (found == before.typical_ratios.end()) continue;
    const TypicalRatio& base = found->second;
    // A mean over other cases says nothing of the library.
    const bool alike = 4 * std::abs(now.cases - base.cases) <= base.cases;
    if (alike && now.ratio > growth_of_a_typical_ratio * base.ratio)
      return Change{.kind = Change::accuracy_lost,
                    .regression = true,
                    .names = {name},
                    .detail = fmt::format("in {} cases whose sizes multiply to between {} and {}, "
                                          "the typical error ratio went from {:.3g} to {:.3g}",
                                          now.cases, size, 16 * static_cast<double>(size),
                                          base.ratio, now.ratio)};
  }
  return std::nullopt;
}

// It sees a loss that only some options or sizes have.
std::vector<Change> growth_by_case(const CaseStore& base, const CaseStore& now,
                                   const std::set<std::string>& symbols) {
  const auto counts = [&](const CaseResult& result) {
    return result.verdict == Verdict::pass && result.ratio > 0 && symbols.contains(result.symbol);
  };
  const std::hash<std::string> key_of;
  std::unordered_map<std::size_t, double> ratios;
  base.for_each_result([&](const CaseResult& result) {
    if (counts(result)) ratios[key_of(result.id)] = result.ratio;
  });
  struct Growth {
    Index grew = 0;
    Index shrank = 0;
    CaseResult smallest;
  };
  std::map<std::string, Growth> by_symbol;
  now.for_each_result([&](const CaseResult& result) {
    const auto before = counts(result) ? ratios.find(key_of(result.id)) : ratios.end();
    if (before == ratios.end()) return;
    Growth& growth = by_symbol[result.symbol];
    if (before->second > growth_of_one_ratio * result.ratio) ++growth.shrank;
    if (result.ratio > growth_of_one_ratio * before->second &&
        (growth.grew++ == 0 || is_smaller(result, growth.smallest)))
      growth.smallest = result;
  });
  std::vector<Change> changes;
  for (const auto& [name, growth] : by_symbol)
    if (growth.grew >= fewest_that_grew + grew_for_each_that_shrank * growth.shrank)
      changes.push_back(
          {.kind = Change::accuracy_lost,
           .regression = true,
           .names = {name},
           .example = growth.smallest.id,
           .detail = fmt::format("the error grew more than {} times in {} cases, and shrank as "
                                 "much in {}",
                                 growth_of_one_ratio, growth.grew, growth.shrank)});
  return changes;
}

}  // namespace

std::vector<Change> accuracy_changes(const RunSummary& base, const RunSummary& now) {
  std::vector<Change> changes;
  // Another GPU has other kernels, and is not held to this one's errors.
  if (base.environment.gpu() != now.environment.gpu()) return changes;
  std::set<std::string> with_other_bits;
  for (const auto& [name, after] : now.symbols) {
    const SymbolSummary* before = base.symbol(name);
    if (!before) continue;
    const bool same_cases = same_plan(base, now) || same_inputs(base, now, name);
    if (auto change = same_cases ? growth_by_size(name, *before, after) : std::nullopt)
      changes.push_back(*std::move(change));
    else if (before->output_hash != after.output_hash)
      with_other_bits.insert(name);
  }
  if (with_other_bits.empty() || base.settings.seed != now.settings.seed) return changes;
  const auto base_cases = base.open_cases();
  const auto new_cases = now.open_cases();
  if (base_cases && new_cases)
    std::ranges::move(growth_by_case(*base_cases, *new_cases, with_other_bits),
                      std::back_inserter(changes));
  return changes;
}

}  // namespace cuconform
