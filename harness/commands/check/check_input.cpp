#include "harness/commands/check/check_input.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/commands/check/conclusion.hpp"
#include "harness/commands/check/contract.hpp"
#include "harness/commands/check/handover.hpp"
#include "harness/commands/check/type_choice.hpp"
#include "harness/model/text/names.hpp"
#include "harness/platform/toolkit/toolkit.hpp"
#include "harness/render/progress.hpp"

namespace cuconform {
namespace {

struct Routines {
  std::string_view operation;  // empty if a symbol is named
  std::vector<const Symbol*> symbols;
};

// An operation's symbols of all types, or the one that is named.
Routines routines_for(std::string_view target) {
  auto names = operation_names();
  const std::size_t operations = names.size();
  for (const Symbol& symbol : catalog()) names.emplace_back(symbol.function.name);
  std::size_t position = 0;
  try {
    position = position_of("symbol or operation", target, names);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}. The operations are {}", error.what(), fmt::join(operation_names(), ", ")));
  }
  if (position >= operations) return {"", {&catalog()[position - operations]}};
  Routines routines{names[position]};
  for (const Symbol& symbol : catalog())
    if (std::ranges::count(symbol.operations, routines.operation) > 0 ||
        handover_to(symbol, routines.operation) != nullptr)
      routines.symbols.push_back(&symbol);
  return routines;
}

void plan_symbol(const Symbol& symbol, std::string_view operation, const std::string& axes,
                 const std::vector<UserOperand>& given, RunOptions& run, Remarks& remarks) {
  // A value that is not finite must be named where the user's own file has it.
  const auto is_finite_file = [](const UserOperand& operand) {
    return std::ranges::all_of(operand.file.members, [](const Matrix& a) { return is_finite(a); });
  };
  std::vector<UserOperand> prepared;
  std::string change;
  if (const Prepare prepare = handover_to(symbol, operation);
      prepare != nullptr && std::ranges::all_of(given, is_finite_file)) {
    prepared = given;
    change = prepare(prepared);
  }
  const auto& operands = prepared.empty() ? given : prepared;
  auto [input, cases] = admit(fit(symbol, axes, operands), operands, remarks);
  if (cases.empty()) return;
  for (const CaseId& id : cases) run.selection.cases.push_back(id.text());
  run.inputs.try_emplace(cases[0].data(), std::move(input));
  if (!change.empty()) remarks.notes.insert(fmt::format("{} was given {}", symbol.family, change));
}

// Adds the cases of every symbol that fits. One that does not is passed over if another does.
void plan_cases(const Routines& routines, const std::string& axes,
                const std::vector<UserOperand>& operands, RunOptions& run, Remarks& remarks) {
  std::vector<std::string> passed_over;
  std::string refusal;
  // It outranks a shape or an option, which another routine of the operation did take.
  std::string bad_value;
  for (const Symbol* symbol : routines.symbols) {
    const auto pass_over = [&](const std::exception& error, std::string_view prefix,
                               std::string& first) {
      passed_over.push_back(fmt::format("{} is left out: {}", symbol->name(), error.what()));
      if (first.empty()) first = fmt::format("{}{}: {}", prefix, symbol->name(), error.what());
    };
    constexpr auto outside = "the input is outside the contract of ";
    try {
      plan_symbol(*symbol, routines.operation, axes, operands, run, remarks);
    } catch (const BadValue& error) {
      pass_over(error, outside, bad_value);
    } catch (const OutsideContract& error) {
      pass_over(error, outside, refusal);
    } catch (const UsageError& error) {
      pass_over(error, "", refusal);
    }
  }
  if (passed_over.size() == routines.symbols.size())
    throw UsageError(bad_value.empty() ? refusal : bad_value);
  remarks.warnings.insert(passed_over.begin(), passed_over.end());
}

void find_answer(const CheckOptions& options, RunOptions run_options, CheckAnswer& answer) {
  const std::size_t slash = std::min(options.target.find('/'), options.target.size());
  Routines routines = routines_for(trimmed(options.target.substr(0, slash)));
  const std::string axes =
      fmt::format("{},{}", options.target.substr(std::min(slash + 1, options.target.size())),
                  fmt::join(options.axes, ","));

  Remarks remarks;
  {
    const auto operands = read_operands(options.inputs);
    if (!routines.operation.empty())
      std::erase_if(routines.symbols, [&](const Symbol* symbol) {
        const CaseId id(*symbol);
        return !id.has(axis::type) && id.type() != working_type(operands);
      });
    plan_cases(routines, axes, operands, run_options, remarks);
  }
  answer.warnings = remarks.warnings;
  answer.notes = remarks.notes;
  for (const std::string& warning : remarks.warnings) say("warning: " + warning);
  const std::string outside =
      fmt::format("the input is outside the contract: {}", fmt::join(remarks.breaches, "; "));
  if (run_options.selection.cases.empty()) throw UsageError(outside);

  if (run_options.toolkits.empty()) {
    const auto of_python = python_toolkit();
    run_options.toolkits = of_python ? std::vector{of_python->root.string()} : resolve_toolkits({});
    say(fmt::format("Using {}: {}",
                    of_python ? "the Python environment's toolkit"
                              : "the first toolkit found, because the Python environment has none",
                    run_options.toolkits[0]));
  }
  run_options.selection.tier = Tier::large;  // for its timeout
  conclude_check(run_selection(run_options), answer);
  for (const std::string& note : remarks.notes) say(fmt::format("Note: {}.", note));
  if (remarks.breaches.empty()) return;
  say(fmt::format("But {}. No routine can give a meaningful result for it.", outside));
  answer.error = outside;
  if (answer.status == nothing_new) answer.status = bad_usage;
  for (RoutineAnswer& routine : answer.routines)
    if (routine.result == RoutineAnswer::Result::right) {
      routine.result = RoutineAnswer::Result::invalid_input;
      routine.detail = outside;
    }
}

}  // namespace

ExitStatus check_input(const CheckOptions& options, RunOptions run_options) {
  CheckAnswer answer;
  if (!options.json) {
    find_answer(options, std::move(run_options), answer);
    return answer.status;
  }
  // A run prints its folder, which must not come before the document.
  std::ostream document(std::cout.rdbuf(std::cerr.rdbuf()));
  try {
    find_answer(options, std::move(run_options), answer);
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
