#include "harness/triage/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/text/names.hpp"
#include "harness/model/variations/variations.hpp"
#include "harness/triage/hazards.hpp"

namespace cuconform {
namespace {

using Standing = KnownBug::Standing;

// How near a failure comes to a known bug.
struct Explanation {
  const Failure* failure;
  const KnownBug* bug = nullptr;
  const Trigger* trigger = nullptr;
  Standing standing = Standing::fixed;
  bool worse = false;  // than the entry allows

  bool excused() const { return bug != nullptr && !worse && standing <= Standing::unconfirmed; }
  // The lowest is the best. A trigger that bounds no share leaves the others' shares alone.
  auto rank() const {
    return std::tuple(!excused(), worse, standing, trigger->max_share().has_value());
  }
};

Explanation explain(const CaseId& id, const Failure& failure, const std::vector<KnownBug>& bugs,
                    const Platform& platform) {
  Explanation best{&failure};
  // A dead worker cannot tell which call of a sequence killed it.
  const bool is_a_death = failure.check == crash_check || failure.check == timeout_check;
  const std::vector<CaseId> calls = is_a_death ? calls_of_the_sequence(id) : std::vector{id};
  for (const KnownBug& bug : bugs)
    for (const Trigger& trigger : bug.triggers) {
      const auto is_covered = [&](const CaseId& call) { return trigger.covers(call); };
      if (std::ranges::none_of(calls, is_covered) || !trigger.resembles(failure)) continue;
      const auto standing = bug.standing_on(platform);
      if (!standing) continue;
      const Explanation found{&failure, &bug, &trigger, *standing, !trigger.explains(failure)};
      // Neither the same harm nor the same place: it has nothing to do with this bug.
      if (found.worse && *standing > Standing::unconfirmed) continue;
      if (best.bug == nullptr || found.rank() < best.rank()) best = found;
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

// A GPU that drives a display ends any kernel after a few seconds, however right it is.
bool met_the_watchdog(const Failure& failure) {
  return failure.check == crash_check && has_name(failure.symptoms, "CUDA_ERROR_LAUNCH_TIMEOUT");
}

Verdict verdict_of(const Explanation& explanation, const Platform& platform) {
  const Failure& failure = *explanation.failure;
  if (explanation.excused()) return Verdict::known;
  if (failure.unpromised) return Verdict::differs;
  if (failure.check != crash_check && failure.check != timeout_check) return Verdict::fail;
  if (platform.control || met_the_watchdog(failure)) return Verdict::error;
  return failure.check == crash_check ? Verdict::crash : Verdict::timeout;
}

std::string why_not_excused(const Explanation& explanation) {
  const std::string& bug = explanation.bug->id;
  if (explanation.worse) return fmt::format("worse than the known bug {}", bug);
  if (explanation.standing == Standing::too_early)
    return fmt::format("resembles the known bug {}, which begins in a later version", bug);
  if (explanation.standing == Standing::other_architecture)
    return fmt::format("resembles the known bug {}, which is known only on other GPUs", bug);
  return fmt::format("{} has returned", bug);
}

void describe(CaseResult& result, const Explanation& decisive,
              const std::vector<Explanation>& all) {
  const Failure& failure = *decisive.failure;
  result.check = failure.check;
  result.ratio = failure.ratio;
  result.limit = failure.limit;
  result.message = failure.message;
  if (const Index members = members_like(decisive, all); members > 1)
    result.message += fmt::format("; {} members of the batch fail in this way", members);
  if (!failure.symptoms.empty())
    result.message += fmt::format(" [{}]", fmt::join(failure.symptoms, ", "));
  if (!decisive.bug) return;
  result.bug = decisive.bug->id;
  result.unconfirmed = decisive.excused() && decisive.standing == Standing::unconfirmed;
  if (!decisive.excused() && !failure.unpromised)
    result.message = fmt::format("{}: {}", why_not_excused(decisive), result.message);
}

void judge_failures(CaseResult& result, const CaseId& id, const Outcome& outcome,
                    const std::vector<KnownBug>& bugs, const Platform& platform) {
  std::vector<Explanation> explanations;
  for (const Failure& failure : outcome.failures) {
    const Explanation& added = explanations.emplace_back(explain(id, failure, bugs, platform));
    (added.excused() || failure.unpromised ? result.excused : result.unexcused).push_back(failure);
    if (!added.bug || added.worse || added.standing > Standing::fixed) continue;
    if (std::ranges::count(result.bugs_seen, added.bug->id) == 0)
      result.bugs_seen.push_back(added.bug->id);
    if (const auto most = added.trigger->max_share(); most && added.excused())
      result.exposures[{added.bug->id, *most}] = true;
  }
  // The first of the gravest: a new failure, then a mere difference, then a known bug.
  const Explanation& decisive = *std::ranges::min_element(
      explanations, {},
      [](const Explanation& each) { return std::pair(each.excused(), each.failure->unpromised); });
  result.verdict = verdict_of(decisive, platform);
  describe(result, decisive, explanations);
  if (met_the_watchdog(*decisive.failure))
    result.message.insert(
        0, "the display's watchdog ended a kernel, so use a GPU without a display: ");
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

CaseResult result_of_a_pass(const Symbol& symbol, double size, const Outcome& outcome) {
  return {.family = std::string(symbol.family),
          .verdict = Verdict::pass,
          .check = outcome.closest_check,
          .ratio = outcome.ratio,
          .limit = outcome.limit,
          .seconds = outcome.seconds,
          .input_hash = outcome.input_hash,
          .output_hash = outcome.output_hash,
          .message = outcome.reason,
          .size = size};
}

bool has_symptom(const CaseResult& result, std::string_view name) {
  const std::string_view message = result.message;
  const std::size_t start = message.rfind(" [");
  if (start == std::string::npos) return false;
  const auto list = message.substr(start + 2, message.find(']', start) - start - 2);
  return fmt::format(", {},", list).find(fmt::format(" {},", name)) != std::string::npos;
}

CaseResult judge(const CaseId& id, const Outcome& outcome, const std::vector<KnownBug>& bugs,
                 const Platform& platform) {
  CaseResult result = result_of_a_pass(id.symbol(), id.size(), outcome);
  if (outcome.state == Outcome::State::unavailable)
    result.verdict = Verdict::unavailable;
  else if (outcome.state == Outcome::State::too_large ||
           outcome.state == Outcome::State::beyond_lapack)
    result.verdict = Verdict::skipped;
  else if (outcome.state == Outcome::State::error || outcome.state == Outcome::State::out_of_memory)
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
