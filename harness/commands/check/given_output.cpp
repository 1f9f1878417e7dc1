#include "harness/commands/check/given_output.hpp"

#include <fmt/format.h>

#include "harness/commands/check/conclusion.hpp"
#include "harness/commands/check/type_choice.hpp"
#include "harness/execute/checking.hpp"
#include "harness/execute/control_run.hpp"

namespace cuconform {
namespace {

bool is_a_result(const OperandRecord& operand) {
  return operand.written != Part::none && !operand.scratch && operand.role == OperandRole::data;
}

void keep_the_checks_of(const std::map<std::string_view, Array>& outputs, Record& record) {
  auto& checks = record.contract.checks;
  std::vector<std::string_view> missing;
  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    const OperandRecord& operand = record.operands[i];
    if (operand.written == Part::none || operand.role != OperandRole::data ||
        outputs.contains(operand.name))
      continue;
    if (is_a_result(operand)) missing.push_back(operand.name);
    std::erase_if(checks, [&](const NamedCheck& each) { return each.check.reads_result(i); });
  }
  // A check of an order or a status says nothing of the values.
  for (std::size_t i = 0; i < record.operands.size() && !missing.empty(); ++i) {
    const auto judges_it = [&](const NamedCheck& each) {
      return each.check.kind >= Check::Kind::near && each.check.reads_result(i);
    };
    const OperandRecord& operand = record.operands[i];
    if (outputs.contains(operand.name) && !is_integer(operand.type) &&
        std::ranges::none_of(checks, judges_it))
      throw UsageError(fmt::format("{} cannot be judged alone; give the output {} too",
                                   operand.name, fmt::join(missing, " and ")));
  }
  if (checks.empty()) throw UsageError("these outputs cannot be judged without the others");
}

void set_wrong(RoutineAnswer& answer, std::string_view check, const std::string& detail) {
  answer.result = RoutineAnswer::Result::wrong;
  answer.check = check;
  answer.detail = detail;
  answer.in_words = fmt::format("WRONG: fails the {} check", check);
}

// A result in single precision can be no better than that, whatever the input's type.
Type precision_of(const std::vector<UserOperand>& inputs, const UserArrays& outputs,
                  Remarks& remarks) {
  const Type working = working_type(inputs);
  for (const auto& [name, file] : outputs)
    if (real_of(working) == Type::f64 && real_of(file.type.value_or(working)) == Type::f32) {
      remarks.warnings.insert(
          fmt::format("{} has single precision, so the result is judged in that", name));
      return is_complex(working) ? Type::c32 : Type::f32;
    }
  return working;
}

}  // namespace

OperandNames results_in(const Record& record) {
  OperandNames names;
  for (const OperandRecord& operand : record.operands)
    if (is_a_result(operand)) names.push_back(operand.name);
  return names;
}

std::optional<Failure> failure_of_outputs(const CaseId& id, const StoredInput& input,
                                          const std::map<std::string_view, Array>& outputs) {
  Record record = Case::record(id, &input, std::nullopt);
  keep_the_checks_of(outputs, record);
  const Image image(record);
  std::vector<std::byte> before(image.bytes());
  image.fill(before.data(), addresses_in(image, before.data()));
  std::vector<std::byte> after = before;
  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    const OperandRecord& operand = record.operands[i];
    for (Index member = 0; member < operand.members; ++member) {
      const View view = image.view(after.data(), i, member);
      if (operand.role != OperandRole::data) view.store(Matrix(view.rows, view.cols));
      if (const auto given = outputs.find(operand.name); given != outputs.end())
        view.store(given->second.member(id[axis::member] + member).matrix(), operand.written);
    }
  }
  Outcome outcome;
  check_members(record, image, before.data(), after.data(), id[axis::member], outcome);
  if (outcome.failures.empty()) return std::nullopt;
  return outcome.failures[0];
}

void mark_wrong(RoutineAnswer& answer, const CaseId& id, const Failure& failure,
                const std::vector<KnownBug>& bugs) {
  set_wrong(answer, failure.check, failure.message);
  // Nobody knows which library made the result, so it takes a symptom to point to a bug.
  Failure without_symptoms = failure;
  without_symptoms.symptoms.clear();
  for (const KnownBug& bug : bugs)
    for (const Trigger& trigger : bug.triggers)
      if (!answer.known_bug && trigger.covers(id) && trigger.explains(failure) &&
          !trigger.resembles(without_symptoms)) {
        answer.known_bug.emplace(bug);
        answer.in_words += ", as from the known bug " + bug.id;
      }
}

void require_a_right_result(const CaseId& id, const StoredInput& input) {
  const Record record = Case::record(id, &input, std::nullopt);
  if (!ControlRun(record).passes())
    throw OutsideContract(
        "the host control fails the checks too, for example because the result overflows");
}

RoutineAnswer judge_outputs_of_symbol(const AdmittedInput& admitted, const UserArrays& outputs,
                                      const std::vector<KnownBug>& bugs) {
  std::map<std::string_view, Array> stacks;
  for (const OperandRecord& operand : blank_record(admitted.cases[0]).operands) {
    if (!outputs.contains(operand.name)) continue;
    const Array stack = output_as_stack(
        outputs, operand.name, admitted.input.begin()->second.size(), operand.rows, operand.cols);
    if (is_complex(stack.type) && !is_complex(operand.type))
      throw UsageError(fmt::format("wrong type: the output {} must be real", operand.name));
    stacks.emplace(operand.name, stack);
  }
  for (const CaseId& id : admitted.cases)
    if (const auto failure = failure_of_outputs(id, admitted.input, stacks)) {
      require_a_right_result(id, admitted.input);
      RoutineAnswer answer = routine_of(id);
      mark_wrong(answer, id, *failure, bugs);
      return answer;
    }
  return routine_of(admitted.cases[0]);
}

RoutineAnswer judge_outputs_of_operation(const OperationResult& result, const CaseId& id,
                                         const std::vector<UserOperand>& inputs,
                                         const UserArrays& outputs, Remarks& remarks) {
  const Type type = precision_of(inputs, outputs, remarks);
  const std::vector<Matrix>& first = inputs[0].file.members;
  RoutineAnswer answer{std::string(result.operation), std::string(name_of(type)),
                       fmt::format("m={},n={}", first[0].rows(), first[0].cols())};
  for (Index member = 0; member < std::ssize(first); ++member) {
    GivenResult given{id, type, {}, outputs, member, std::ssize(first)};
    for (const UserOperand& input : inputs)
      given.inputs[input.name] = rounded_to(type, input.file.members[member]);
    const std::vector<NamedCheck> checks = result.checks(given);
    Evaluator evaluate(nullptr);
    for (const auto& [name, check] : checks) {
      const Score scored = score(check, type, evaluate);
      if (scored.passed()) continue;
      set_wrong(answer, name,
                (given.members > 1 ? fmt::format("matrix {}: ", member) : "") +
                    (scored.exact ? ""
                                  : fmt::format("ratio {:.3g} against a limit of {}; ",
                                                scored.ratio, scored.limit)) +
                    scored.detail);
      return answer;
    }
  }
  return answer;
}

}  // namespace cuconform
