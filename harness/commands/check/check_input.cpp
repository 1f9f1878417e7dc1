#include "harness/commands/check/check_input.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/commands/check/conclusion.hpp"
#include "harness/commands/check/given_output.hpp"
#include "harness/commands/check/planning.hpp"
#include "harness/model/text/names.hpp"
#include "harness/platform/toolkit/toolkit.hpp"
#include "harness/render/progress.hpp"
#include "harness/results/files/refusals.hpp"

namespace cuconform {
namespace {

// One use of the command, from its files to its answer.
class Question {
 public:
  Question(const CheckOptions& options, RunOptions run, CheckAnswer& answer)
      : options_(options), run_(std::move(run)), answer_(answer) {
    const std::string& target = options.target;
    const std::size_t slash = std::min(target.find('/'), target.size());
    routines_ = routines_for(trimmed(target.substr(0, slash)));
    axes_ = fmt::format("{},{}", target.substr(std::min(slash + 1, target.size())),
                        fmt::join(options.axes, ","));
  }

  void answer() try {
    if (judges_outputs() && !run_.toolkits.empty())
      remarks_.warnings.insert("--toolkit is not used, because --output calls no library");
    if (const ArrayOperation* operation = array_operation_named(routines_.operation))
      answer_for_arrays(*operation);
    else if (const OperationResult* result = result_of_operation(routines_.operation))
      answer_for_operation(*result);
    else
      answer_for_symbol();
  } catch (const OutsideContract& error) {
    throw UsageError(fmt::format("the input is outside the contract: {}", error.what()));
  }

 private:
  bool judges_outputs() const { return !options_.outputs.empty(); }
  std::vector<KnownBug> bugs() const { return KnownBugs(bug_folders(run_.known_bugs)).bugs; }

  std::vector<UserFile> files(const std::vector<std::string>& arguments,
                              const OperandNames& names) {
    UserFiles found = find_user_files(arguments, names);
    std::ranges::move(found.passed_over, std::back_inserter(passed_over_));
    for (const UserFile& file : found.chosen) used_.insert(file.text());
    return found.chosen;
  }

  UserArrays outputs(const std::vector<OperandNames>& forms) {
    OperandNames all;
    for (const OperandNames& form : forms) all.insert(all.end(), form.begin(), form.end());
    return read_arrays(with_names(files(options_.outputs, all), forms, "output"));
  }

  void answer_for_arrays(const ArrayOperation& operation) {
    const UserArrays inputs = read_arrays(
        with_names(files(options_.inputs, operation.inputs), {operation.inputs}, "input"));
    if (judges_outputs())
      tell(operation.judge(inputs, outputs({operation.outputs}), axes_, bugs(), remarks_));
    else
      run({operation.plan(inputs, axes_, remarks_)});
  }

  void answer_for_operation(const OperationResult& result) {
    // A run makes up an input that is left out, but nobody has a result for that.
    std::vector<std::string> required;
    for (const std::string_view name : result.inputs)
      required.emplace_back(judges_outputs() ? name.substr(0, name.find('?')) : name);
    auto named = with_names(files(options_.inputs, result.inputs),
                            {{required.begin(), required.end()}}, "input");
    std::ranges::sort(named, {}, &UserFile::name);
    const auto operands = read_operands(named);
    CheckPlan plan = plan_cases(routines_, axes_, operands, remarks_);
    if (!judges_outputs()) {
      run(std::move(plan));
      return;
    }
    require_the_contract();
    tell(judge_outputs_of_operation(result, plan.calls[0].cases[0], operands, outputs(result.forms),
                                    remarks_));
  }

  void answer_for_symbol() {
    CaseId id(*routines_.symbols.at(0));
    id.set_axes(axes_);
    OperandNames names;
    for (const InputShape& input : blank_record(with_marker_sizes(id)).inputs)
      names.push_back(input.name);
    CheckPlan plan =
        plan_cases(routines_, axes_, read_operands(files(options_.inputs, names)), remarks_);
    if (!judges_outputs()) {
      run(std::move(plan));
      return;
    }
    require_the_contract();
    if (!remarks_.generated.empty())
      refuse("to judge an output, every input is needed; add --input {}=FILE",
             *remarks_.generated.begin());
    std::vector<std::string> any;
    for (const std::string_view name : results_in(blank_record(plan.calls[0].cases[0])))
      any.push_back(std::string(name) + '?');
    tell(judge_outputs_of_symbol(plan.calls[0], outputs({{any.begin(), any.end()}}), bugs()));
  }

  std::string breach() const {
    return fmt::format("the input is outside the contract: {}", fmt::join(remarks_.breaches, "; "));
  }
  void require_the_contract() const {
    if (!remarks_.breaches.empty()) throw UsageError(breach());
  }

  void warn() {
    std::vector<std::string> unused;
    for (const UserFile& file : passed_over_)
      if (used_.insert(file.text()).second) unused.push_back(file.key.value_or(""));
    if (!unused.empty())
      remarks_.warnings.insert("these keys name no operand, and are not used: " +
                               list_of_keys(unused));
    answer_.warnings = remarks_.warnings;
    answer_.notes = remarks_.notes;
    for (const std::string& warning : answer_.warnings) say("warning: " + warning);
  }
  void note() const {
    for (const std::string& each : answer_.notes) say(fmt::format("Note: {}.", each));
  }

  void tell(const RoutineAnswer& routine) {
    warn();
    answer_.routines = {routine};
    answer_.status = routine.result == RoutineAnswer::Result::wrong ? new_failure : nothing_new;
    say("Your result:\n" + answers_as_text(answer_.routines));
    if (!routine.detail.empty()) say(fmt::format("Seen: {}.", routine.detail));
    note();
  }

  void choose_a_toolkit() {
    const auto of_python = python_toolkit();
    run_.toolkits = of_python ? std::vector{of_python->root.string()} : resolve_toolkits({});
    say(fmt::format("Using {}: {}",
                    of_python ? "the Python environment's toolkit"
                              : "the first toolkit found, because the Python environment has none",
                    run_.toolkits[0]));
  }

  void run(CheckPlan plan) {
    remarks_.warnings.merge(plan.left_out);
    remarks_.notes.merge(plan.changes);
    warn();
    if (plan.calls.empty()) throw UsageError(breach());
    for (AdmittedInput& call : plan.calls) {
      for (const CaseId& id : call.cases) run_.selection.cases.push_back(id.text());
      run_.inputs.try_emplace(call.cases[0].data(), std::move(call.input));
    }
    plan = {};
    if (run_.toolkits.empty()) choose_a_toolkit();
    run_.selection.tier = Tier::large;  // for its timeout
    conclude_check(run_selection(run_), answer_);
    note();
    if (remarks_.breaches.empty()) return;
    say(fmt::format("But {}. No routine can give a meaningful result for it.", breach()));
    answer_.error = breach();
    if (answer_.status == nothing_new) answer_.status = bad_usage;
    for (RoutineAnswer& routine : answer_.routines)
      if (routine.result == RoutineAnswer::Result::right) {
        routine.result = RoutineAnswer::Result::invalid_input;
        routine.detail = breach();
      }
  }

  const CheckOptions& options_;
  RunOptions run_;
  CheckAnswer& answer_;
  Routines routines_;
  std::string axes_;
  Remarks remarks_;
  std::vector<UserFile> passed_over_;
  std::set<std::string> used_;
};

}  // namespace

ExitStatus check_input(const CheckOptions& options, RunOptions run_options) {
  CheckAnswer answer;
  if (!options.json) {
    Question(options, std::move(run_options), answer).answer();
    return answer.status;
  }
  // A run prints its folder, which must not come before the document.
  std::ostream document(std::cout.rdbuf(std::cerr.rdbuf()));
  try {
    Question(options, std::move(run_options), answer).answer();
  } catch (const std::exception& error) {
    say(fmt::format("cuconform: {}", error.what()));
    answer.error = error.what();
    answer.status = dynamic_cast<const UsageError*>(&error) ? bad_usage : cannot_run;
  }
  std::cout.rdbuf(document.rdbuf());
  if (!(document << answer_as_json(answer) << '\n' << std::flush))
    throw CannotRun("cannot write to standard output");
  return answer.status;
}

}  // namespace cuconform
