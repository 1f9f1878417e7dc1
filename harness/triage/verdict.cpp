#include "harness/triage/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cases/names.hpp"
#include "harness/triage/hazards.hpp"

namespace cuconform {
namespace {

using Standing = KnownBug::Standing;

struct Explanation {
  const Failure* failure;
  const KnownBug* bug = nullptr;
  Standing standing = Standing::fixed;

  bool excused() const { return bug != nullptr && standing != Standing::fixed; }
};

Explanation explain(const CaseId& id, const Failure& failure, const std::vector<KnownBug>& bugs,
                    const Platform& platform) {
  Explanation best{&failure};
  for (const KnownBug& bug : bugs) {
    const auto standing = bug.matches(id, failure) ? bug.standing_on(platform) : std::nullopt;
    if (standing && (!best.bug || *standing < best.standing)) best = {&failure, &bug, *standing};
  }
  return best;
}

// Members whose inputs measure otherwise are failures of their own.
Index members_like(const Explanation& one, const std::vector<Explanation>& all) {
  Index members = 0;
  for (const Explanation& each : all)
    if (each.bug == one.bug && each.failure->check == one.failure->check &&
        each.failure->symptoms == one.failure->symptoms)
      members += each.failure->members;
  return members;
}

Verdict unexcused_verdict(const Failure& failure, const Platform& platform) {
  if (failure.check != crash_check && failure.check != timeout_check) return Verdict::fail;
  if (platform.control) return Verdict::error;
  return failure.check == crash_check ? Verdict::crash : Verdict::timeout;
}

void judge_failures(CaseResult& result, const CaseId& id, const Outcome& outcome,
                    const std::vector<KnownBug>& bugs, const Platform& platform) {
  std::vector<Explanation> explanations;
  for (const Failure& failure : outcome.failures) {
    const Explanation& added = explanations.emplace_back(explain(id, failure, bugs, platform));
    if (added.bug && std::ranges::count(result.bugs_seen, added.bug->id) == 0)
      result.bugs_seen.push_back(added.bug->id);
  }
  const auto unexcused = std::ranges::find(explanations, false, &Explanation::excused);
  const Explanation& decisive = unexcused == explanations.end() ? explanations[0] : *unexcused;
  const Failure& failure = *decisive.failure;

  result.check = failure.check;
  result.ratio = failure.ratio;
  result.limit = failure.limit;
  result.message = failure.message;
  if (const Index members = members_like(decisive, explanations); members > 1)
    result.message += fmt::format("; {} members alike", members);
  if (!failure.symptoms.empty())
    result.message += fmt::format(" [{}]", fmt::join(failure.symptoms, ", "));
  for (const Explanation& each : explanations)
    if (!each.excused()) result.unexcused.push_back(*each.failure);
  if (decisive.bug) result.bug = decisive.bug->id;

  if (decisive.excused()) {
    result.verdict = Verdict::known;
    result.unconfirmed = decisive.standing == Standing::unconfirmed;
  } else if (outcome.state == Outcome::State::differs) {
    result.verdict = Verdict::differs;
  } else {
    result.verdict = unexcused_verdict(failure, platform);
    if (decisive.bug)
      result.message = fmt::format("{} has returned: {}", result.bug, result.message);
  }
}

void judge_held_back(CaseResult& result, const KnownBug& bug) {
  result.verdict = Verdict::skipped;
  result.bug = bug.id;
  result.message = fmt::format("known bug {} can hang the GPU; --allow-hangs runs it", bug.id);
}

}  // namespace

Verdict verdict_named(std::string_view name) {
  return static_cast<Verdict>(position_of("verdict", name, verdict_names));
}

CaseResult judge(const CaseId& id, const Outcome& outcome, const std::vector<KnownBug>& bugs,
                 const Platform& platform) {
  CaseResult result{.family = std::string(id.symbol().family),
                    .verdict = Verdict::pass,
                    .check = outcome.closest_check,
                    .ratio = outcome.ratio,
                    .limit = outcome.limit,
                    .seconds = outcome.seconds,
                    .input_hash = outcome.input_hash,
                    .message = outcome.reason,
                    .size = id.size()};
  if (outcome.state == Outcome::State::unavailable)
    result.verdict = Verdict::unavailable;
  else if (outcome.state == Outcome::State::too_large ||
           outcome.state == Outcome::State::beyond_lapack)
    result.verdict = Verdict::skipped;
  else if (outcome.state == Outcome::State::error)
    result.verdict = Verdict::error;
  else if (outcome.state == Outcome::State::held_back)
    judge_held_back(result, *Hazards(bugs, platform).bug_that_hangs(id));
  else if (!outcome.failures.empty())
    judge_failures(result, id, outcome, bugs, platform);
  if (outcome.state == Outcome::State::beyond_lapack) result.check = beyond_lapack_check;
  return result;
}

bool may_be_a_known_race(const CaseId& id, const Outcome& outcome,
                         const std::vector<KnownBug>& bugs, const Platform& platform) {
  return std::ranges::any_of(outcome.failures, [&](const Failure& failure) {
    if (explain(id, failure, bugs, platform).excused()) return false;
    Failure in_a_race = failure;
    in_a_race.symptoms.emplace_back(passes_alone);
    return explain(id, in_a_race, bugs, platform).excused();
  });
}

}  // namespace cuconform
