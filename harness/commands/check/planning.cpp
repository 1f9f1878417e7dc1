#include "harness/commands/check/planning.hpp"

#include <fmt/format.h>

#include "harness/commands/check/handover.hpp"
#include "harness/commands/check/operation.hpp"
#include "harness/commands/check/type_choice.hpp"
#include "harness/model/text/names.hpp"

namespace cuconform {
namespace {

// A value that is not finite must be named where the user's own file has it.
void require_finite_files(const std::vector<UserOperand>& given) {
  for (const auto& operand : given)
    for (Index member = 0; const Matrix& a : operand.file.members) {
      for (Index j = 0; j < a.cols(); ++j)
        for (Index i = 0; i < a.rows(); ++i)
          if (!is_finite(a(i, j)))
            require_a_value_of(Type::c64, a(i, j), a(i, j), [&] {
              return fmt::format("{}({},{}){}", operand.name, i, j,
                                 of_member(member, std::ssize(operand.file.members)));
            });
      ++member;
    }
}

void plan_symbol(const Symbol& symbol, std::string_view operation, const std::string& axes,
                 const std::vector<UserOperand>& given, CheckPlan& plan, Remarks& remarks) {
  std::vector<UserOperand> prepared;
  Handed handed;
  if (const Prepare prepare = handover_to(symbol, operation)) {
    require_finite_files(given);
    prepared = given;
    handed = prepare(prepared);
  }
  if (!handed.is_called) return;
  const auto& operands = prepared.empty() ? given : prepared;
  AdmittedInput admitted =
      admit(fit(symbol, handed.axes + ',' + axes, operands), operation, operands, remarks);
  if (admitted.cases.empty()) return;
  // Most of an operation's routines share their input.
  if (!plan.calls.empty() && plan.calls.back().cases[0].data() == admitted.cases[0].data())
    std::ranges::move(admitted.cases, std::back_inserter(plan.calls.back().cases));
  else
    plan.calls.push_back(std::move(admitted));
  if (!handed.change.empty())
    plan.changes.insert(fmt::format("{} was given {}", symbol.family, handed.change));
}

}  // namespace

Routines routines_for(std::string_view target) {
  auto names = operations_to_check();
  const std::size_t operations = names.size();
  for (const Symbol& symbol : catalog()) names.emplace_back(symbol.function.name);
  std::size_t position = 0;
  try {
    position = position_of("symbol or operation", target, names);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}. The operations are {}", error.what(),
                                 fmt::join(operations_to_check(), ", ")));
  }
  if (position >= operations) return {"", {&catalog()[position - operations]}};
  Routines routines{names[position]};
  for (const Symbol& symbol : catalog())
    if (std::ranges::count(symbol.operations, routines.operation) > 0 ||
        handover_to(symbol, routines.operation) != nullptr)
      routines.symbols.push_back(&symbol);
  return routines;
}

CheckPlan plan_cases(Routines routines, const std::string& axes,
                     const std::vector<UserOperand>& operands, Remarks& remarks) {
  if (!routines.operation.empty())
    std::erase_if(routines.symbols, [&](const Symbol* symbol) {
      const CaseId id(*symbol);
      return !id.has(axis::type) && id.type() != working_type(operands);
    });
  CheckPlan plan;
  std::string refusal;
  // It outranks a shape or an option, which another routine of the operation did take.
  std::string bad_value;
  for (const Symbol* symbol : routines.symbols) {
    const auto pass_over = [&](const std::exception& error, std::string_view prefix,
                               std::string& first) {
      plan.left_out.insert(fmt::format("{} is left out: {}", symbol->name(), error.what()));
      if (first.empty()) first = fmt::format("{}{}: {}", prefix, symbol->name(), error.what());
    };
    constexpr auto outside = "the input is outside the contract of ";
    try {
      plan_symbol(*symbol, routines.operation, axes, operands, plan, remarks);
    } catch (const BadValue& error) {
      pass_over(error, outside, bad_value);
    } catch (const OutsideContract& error) {
      pass_over(error, outside, refusal);
    } catch (const UsageError& error) {
      pass_over(error, "", refusal);
    }
  }
  if (plan.calls.empty() && remarks.breaches.empty())
    throw UsageError(bad_value.empty() ? refusal : bad_value);
  return plan;
}

}  // namespace cuconform
