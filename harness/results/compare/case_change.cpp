#include "harness/results/compare/case_change.hpp"

namespace cuconform {
namespace {

bool is_known_as(const CaseResult& result, const std::set<std::string>& bugs) {
  return result.verdict == Verdict::known && bugs.contains(result.bug);
}

// The harness held it back or failed, or this GPU is not the one that ran it.
bool has_cause_not_to_run(const CaseResult& result, const CaseRules& rules) {
  return result.verdict == Verdict::error || !result.bug.empty() ||
         result.check == beyond_lapack_check || !rules.same_gpu;
}

CaseChange change_of_failure(const CaseResult& before, const CaseResult& now, double ratio_jump) {
  if (killed_its_worker(before)) return CaseChange::none;
  if (gave_nan(now) && !gave_nan(before)) return CaseChange::became_nan;
  if (now.check != before.check) {
    // A case that fails two checks shows the unexcused one, and once that is accepted, the first.
    const bool was_accepted = fails_the_run(before.verdict, false) && now.verdict == Verdict::known;
    return was_accepted && !killed_its_worker(now) ? CaseChange::none : CaseChange::other_check;
  }
  // It let poison through and was right without it, and now it is wrong with finite values.
  if (before.verdict == Verdict::differs && now.verdict != Verdict::differs && gave_nan(before) &&
      !gave_nan(now))
    return CaseChange::other_check;
  return !gave_nan(before) && now.ratio > ratio_jump * before.ratio ? CaseChange::ratio_jumped
                                                                    : CaseChange::none;
}

}  // namespace

bool gave_nan(const CaseResult& result) {
  // An exact check's ratio counts the wrong entries, so only the symptoms in its message tell.
  return !std::isfinite(result.ratio) || has_symptom(result, symptom::nan);
}

CaseChange change_of_case(const CaseResult& before, const CaseResult& now, const CaseRules& rules) {
  if (now.verdict == Verdict::pass || !was_executed(before.verdict)) return CaseChange::none;
  if (before.verdict == Verdict::pass) {
    if (!was_executed(now.verdict))
      return has_cause_not_to_run(now, rules) ? CaseChange::none : CaseChange::lost;
    return is_known_as(now, rules.may_strike) ? CaseChange::by_chance : CaseChange::broke;
  }
  // What a race leaves behind is different each time, and hides whatever else is wrong.
  if (!was_executed(now.verdict) || is_known_as(before, rules.intermittent) ||
      is_known_as(now, rules.may_strike))
    return CaseChange::none;
  return change_of_failure(before, now, rules.ratio_jump);
}

}  // namespace cuconform
