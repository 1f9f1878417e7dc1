#include "harness/commands/hunt/known_regions.hpp"

namespace cuconform {
namespace {

constexpr Index strikes_that_close = 3;
// Where the bug strikes fewer than one in so many, little time is lost to it.
constexpr Index tries_for_a_strike = 10;

}  // namespace

KnownRegions::KnownRegions(const std::vector<KnownBug>& bugs, const Platform& platform,
                           bool entered)
    : hazards_(bugs, platform), entered_(entered) {
  for (const KnownBug& bug : bugs) {
    if (entered || !bug.may_show_on(platform)) continue;
    for (const Trigger& trigger : bug.triggers)
      for (const std::string& name : trigger.symbols())
        triggers_.emplace(&symbol_named(name), std::pair(&bug, &trigger));
  }
}

KnownRegions::Part KnownRegions::part_of(const Trigger& trigger, const CaseId& id) {
  if (!trigger.asks_about_the_input()) return {&trigger, 0, 0};
  return {&trigger, id.value(axis::matrix), id.value(axis::scale)};
}

bool KnownRegions::is_closed(const CaseId& id) const {
  if (hazards_.bug_that_hangs(id) != nullptr) return true;
  if (entered_) return false;
  if (hazards_.may_kill(id) || hazards_.may_overrun(id)) return true;
  const auto [first, end] = triggers_.equal_range(&id.symbol());
  return std::any_of(first, end, [&](const auto& each) {
    const Trigger& trigger = *each.second.second;
    const auto seen = strikes_.find(part_of(trigger, id));
    return seen != strikes_.end() && seen->second.failed >= strikes_that_close &&
           seen->second.failed * tries_for_a_strike >= seen->second.tries && trigger.covers(id);
  });
}

void KnownRegions::learn(const CaseId& id, const CaseResult& result) {
  if (!was_executed(result.verdict)) return;
  const auto [first, end] = triggers_.equal_range(&id.symbol());
  for (auto each = first; each != end; ++each) {
    const auto [bug, trigger] = each->second;
    if (!trigger->covers(id)) continue;
    Tally& tally = strikes_[part_of(*trigger, id)];
    ++tally.tries;
    if (result.verdict == Verdict::known && result.bug == bug->id) ++tally.failed;
  }
}

}  // namespace cuconform
