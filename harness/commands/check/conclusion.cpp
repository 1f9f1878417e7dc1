#include "harness/commands/check/conclusion.hpp"

#include <fmt/format.h>

#include "harness/commands/check/fitting.hpp"
#include "harness/commands/check/type_choice.hpp"
#include "harness/render/progress.hpp"

namespace cuconform {
namespace {

// Ids leave a default out, but the types are what a user must be able to see.
std::string options_that_ran(const CaseId& id) {
  std::vector<std::string> options;
  for (const Axis* axis : id.symbol().axes)
    if (axis == type_axis_of(id.symbol()) || id.value(*axis) != axis->default_value)
      options.push_back(fmt::format("{}={}", axis->name, axis->text(id.value(*axis))));
  return fmt::format("{}", fmt::join(options, ","));
}

// For each call of a routine, the member of the stack that says most.
std::map<std::string, CaseResult> telling_cases(const RunSummary& run) {
  const auto rank = [](const CaseResult& each) {
    return std::tuple(each.verdict == Verdict::pass, each.verdict,
                      !has_symptom(each, symptom::lost_to_rounding));
  };
  std::map<std::string, CaseResult> cases;
  CaseStore(run.folder).for_each_result([&](const CaseResult& result) {
    CaseId call = CaseId::parse(result.id).with(axis::member, 0).with(axis::batch, 1);
    call.set_data("");
    CaseResult& kept = cases.try_emplace(call.text(), result).first->second;
    if (rank(result) < rank(kept)) kept = result;
  });
  return cases;
}

RoutineAnswer answer_for(const CaseResult& result, const RunSummary& run, const KnownBugs& known) {
  using enum RoutineAnswer::Result;
  const bool passed = result.verdict == Verdict::pass;
  // Where every matrix of a stack passed, none is to be singled out.
  const CaseId id = CaseId::parse(result.id);
  RoutineAnswer answer = routine_of(passed ? id.with(axis::member, 0) : id);
  answer.toolkit = run.toolkit_name();
  if (passed) {
    if (run.complete) return answer;
    answer.result = skipped;
    answer.in_words = answer.detail = "not known: the run is incomplete";
    return answer;
  }
  answer.check = result.check;
  answer.detail = result.message;
  answer.in_words = fmt::format("{}: {}", name_of(result.verdict), result.message);
  if (const KnownBug* bug = known.find(result.bug); bug && was_executed(result.verdict))
    answer.known_bug.emplace(*bug);
  if (result.verdict == Verdict::known) {
    answer.result = wrong;
    answer.in_words = "WRONG: known bug " + result.bug;
  } else if (fails_the_run(result.verdict, false)) {
    answer.result = wrong;
    answer.in_words = fmt::format(
        "WRONG: fails the {} check, and matches no known bug that this version should have",
        result.check);
  } else if (has_symptom(result, symptom::lost_to_rounding)) {
    answer.result = wrong;
    answer.in_words =
        "WRONG: the sums have too few digits for this input, by no fault of the library";
  } else if (result.verdict == Verdict::differs) {
    answer.result = run.settings.strict ? wrong : right;
  } else if (result.verdict == Verdict::unavailable) {
    answer.result = unavailable;
  } else {
    answer.result = result.check == beyond_lapack_check ? invalid_input : skipped;
  }
  return answer;
}

ExitStatus status_of_check(const RunResults& results) {
  ExitStatus status = results.exit_status();
  bool complete = true;
  bool beyond_lapack = false;
  Index skipped = 0;
  for (const RunSummary& run : results.runs) {
    if (run.counts[Verdict::known] > 0) status = new_failure;
    complete = complete && run.complete;
    beyond_lapack |= std::ranges::count(run.findings, beyond_lapack_check, &Finding::check) > 0;
    skipped += run.counts[Verdict::skipped];
  }
  if (status == new_failure) return status;
  if (beyond_lapack && complete) return bad_usage;
  return skipped > 0 ? cannot_run : status;
}

}  // namespace

RoutineAnswer routine_of(const CaseId& id) {
  const Record record = blank_record(id);
  return {id.symbol().name(),
          std::string(name_of(role_of(main_input_of(record).name, record).type)),
          options_that_ran(id)};
}

void conclude_check(const RunResults& results, CheckAnswer& answer) {
  for (const RunSummary& run : results.runs) {
    const KnownBugs known(bug_folders(run.settings.site_bug_folders));
    std::vector<RoutineAnswer> routines;
    for (const auto& [call, result] : telling_cases(run))
      routines.push_back(answer_for(result, run, known));
    say(fmt::format("\nOn your input, with {}:\n{}", run.environment.label(),
                    answers_as_text(routines)));
    answer.runs.push_back(run.folder);
    answer.routines.insert(answer.routines.end(), routines.begin(), routines.end());
  }
  for (const auto& [toolkit, reason] : results.not_started)
    answer.error = fmt::format("cannot run {}: {}", toolkit, reason);
  const bool is_wrong =
      std::ranges::count(answer.routines, RoutineAnswer::Result::wrong, &RoutineAnswer::result) > 0;
  answer.status = is_wrong ? new_failure : status_of_check(results);
}

ExitStatus conclude_check(const RunResults& results) {
  CheckAnswer answer;
  conclude_check(results, answer);
  return answer.status;
}

}  // namespace cuconform
