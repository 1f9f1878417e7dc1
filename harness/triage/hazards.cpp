#include "harness/triage/hazards.hpp"

#include "harness/model/variations/variations.hpp"

namespace cuconform {

Hazards::Hazards(const std::vector<KnownBug>& bugs, const Platform& platform) {
  for (const KnownBug& bug : bugs) {
    if (!bug.may_show_on(platform)) continue;
    for (const Trigger& trigger : bug.triggers) {
      if (trigger.overruns_a_workspace())
        for (const std::string& name : trigger.symbols())
          overrunning_.emplace(&symbol_named(name), &trigger);
      if (!bug.hangs && !trigger.kills_the_worker()) continue;
      for (const std::string& name : trigger.symbols()) {
        killing_.emplace(&symbol_named(name), &trigger);
        if (bug.hangs) hanging_.emplace(&symbol_named(name), &bug);
      }
    }
  }
}

bool Hazards::any_covers(const Triggers& triggers, const CaseId& id) {
  if (id[axis::sequence] != 0)
    return std::ranges::any_of(calls_of_the_sequence(id),
                               [&](const CaseId& call) { return any_covers(triggers, call); });
  const auto [first, end] = triggers.equal_range(&id.symbol());
  return std::any_of(first, end, [&](const auto& each) { return each.second->covers(id); });
}

bool Hazards::may_kill(const CaseId& id) const { return any_covers(killing_, id); }
bool Hazards::may_overrun(const CaseId& id) const { return any_covers(overrunning_, id); }

const KnownBug* Hazards::bug_that_hangs(const CaseId& id) const {
  if (id[axis::sequence] != 0)
    for (const CaseId& call : calls_of_the_sequence(id))
      if (const KnownBug* bug = bug_that_hangs(call)) return bug;
  const auto [first, end] = hanging_.equal_range(&id.symbol());
  const auto found =
      std::find_if(first, end, [&](const auto& each) { return each.second->covers(id); });
  return found == end ? nullptr : found->second;
}

}  // namespace cuconform
