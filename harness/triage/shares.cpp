#include "harness/triage/shares.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform {
namespace {

// Measuring a larger input would cost more than its case.
constexpr double largest_case_measured = 1e7;

// A filter without a slash or an equals sign chooses among symbols, not among their cases.
bool takes_built_in_rows_whole(const RunSettings& settings) {
  const auto chooses_cases = [](const std::string& word) {
    return word == "--table" ||
           (!word.starts_with("--") && word.find_first_of("/=") != std::string::npos &&
            word.find_first_not_of("0123456789/") != std::string::npos);
  };
  return !settings.is_users_own() && std::ranges::none_of(settings.selection, chooses_cases);
}

}  // namespace

ShareLimits::ShareLimits(const std::vector<KnownBug>& bugs, const Platform& platform,
                         const RunSettings& settings) {
  // A hunt seeks out the cases that fail.
  if (settings.is_a_hunt()) return;
  const bool whole_rows = takes_built_in_rows_whole(settings);
  for (const KnownBug& bug : bugs) {
    if (!bug.may_show_on(platform) || (!whole_rows && !settings.accepted.contains(bug.id)))
      continue;
    for (const Trigger& trigger : bug.triggers)
      if (const auto most = trigger.max_share())
        for (const std::string& name : trigger.symbols())
          by_symbol_.emplace(&symbol_named(name), Limited{{bug.id, *most}, &trigger});
  }
}

bool ShareLimits::needs_input_of(const CaseId& id) const {
  const auto [first, end] = by_symbol_.equal_range(&id.symbol());
  return std::any_of(first, end, [&](const auto& each) {
    return each.second.trigger->asks_about_the_input() && each.second.trigger->covers(id) &&
           id.size() <= largest_case_measured;
  });
}

void ShareLimits::complete_exposures(const CaseId& id, const Outcome& outcome,
                                     CaseResult& result) const {
  const auto struck = std::exchange(result.exposures, {});
  const auto [first, end] = by_symbol_.equal_range(&id.symbol());
  if (first == end || !was_executed(result.verdict) || id.size() > largest_case_measured) return;
  const InputProperties& input =
      outcome.failures.empty() ? outcome.input : outcome.failures[0].input;
  for (auto each = first; each != end; ++each) {
    const auto& [limit, trigger] = each->second;
    if (struck.contains(limit) || (trigger->covers(id) && trigger->covers(input)))
      result.exposures[limit] = struck.contains(limit);
  }
}

bool exceeds_share(Index struck, Index exposed, double most) {
  // Chernoff's bound on the binomial tail. A run holds some hundred symbols against their limits.
  constexpr double false_alarm = 1e-5;
  const double share = static_cast<double>(struck) / static_cast<double>(exposed);
  if (share <= most) return false;
  const double divergence = share * std::log(share / most) +
                            (share < 1 ? (1 - share) * std::log((1 - share) / (1 - most)) : 0);
  return static_cast<double>(exposed) * divergence > -std::log(false_alarm);
}

}  // namespace cuconform
