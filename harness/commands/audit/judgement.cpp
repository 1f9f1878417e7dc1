#include "harness/commands/audit/judgement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/checking.hpp"
#include "harness/execute/control_run.hpp"
#include "harness/model/text/names.hpp"

namespace cuconform {
namespace {

Judgement non_finite_in(const std::string& operand) {
  return {Judgement::Kind::bad_input, operand + " holds NaN or Inf"};
}

}  // namespace

CopiedCall::CopiedCall(MatchedCall call, const CopyPlan& plan, const std::byte* copies)
    : call_(std::move(call)),
      image_(call_.record),
      before_(image_.bytes()),
      after_(image_.bytes()) {
  plan.unpack(copies, call_.record, image_, before_.data(), after_.data());
}

std::string CopiedCall::first_non_finite_input(bool whole_matrices_only) {
  for (std::size_t i = 0; i < call_.record.operands.size(); ++i) {
    const OperandRecord& data = call_.record.operands[i];
    if (whole_matrices_only &&
        std::ranges::count(call_.record.inputs, data.name, &InputShape::name) == 0)
      continue;
    for (Index member = 0; member < data.members && data.read != Part::none; ++member)
      if (!is_finite(image_.view(before_.data(), i, member).load(data.read)))
        return std::string(data.name);
  }
  return "";
}

Outcome CopiedCall::outcome_of(const Record& record) {
  Outcome outcome{.input_hash = image_.hash_inputs(before_.data()),
                  .output_hash = image_.hash_outputs(after_.data())};
  check_members(record, image_, before_.data(), after_.data(), 0, outcome);
  return outcome;
}

Judgement CopiedCall::judge() {
  // LAPACK must not get these. The corners of a band matrix may hold anything.
  if (const std::string operand = first_non_finite_input(true); !operand.empty())
    return non_finite_in(operand);

  const auto mode = inexact_mode_in(id());
  if (mode && mode->at_full_precision)
    if (Outcome strict = outcome_of(call_.record_for(*mode->at_full_precision));
        strict.failures.empty())
      return judge_pass(std::move(strict), "");
  Outcome outcome = outcome_of(call_.record);
  const std::string_view name = mode ? mode->name : "";
  if (outcome.failures.empty()) return judge_pass(std::move(outcome), name);
  return judge_failure(std::move(outcome), name);
}

// The routine may have rightly said that there is no result.
Judgement CopiedCall::judge_pass(Outcome outcome, std::string_view mode) {
  const Record& record = call_.record;
  for (Index member = 0; member < record.members; ++member) {
    Evaluator evaluate = evaluator_of(record, image_, before_.data(), after_.data(), member);
    for (const Precondition& precondition : record.contract.preconditions)
      if (!score(precondition.holds, record.type, evaluate).passed())
        return {Judgement::Kind::bad_input, std::string(precondition.breach)};
  }
  return {mode.empty() ? Judgement::Kind::right : Judgement::Kind::inexact, std::string(mode),
          std::move(outcome)};
}

// The library is to blame only for a member that LAPACK gets right.
Judgement CopiedCall::judge_failure(Outcome outcome, std::string_view mode) {
  const Record& record = call_.record;
  std::vector<std::byte> by_lapack(image_.bytes());
  run_control_again(record, image_, before_.data(), by_lapack.data());
  std::optional<Judgement> excuse;
  const auto is_excused = [&](Index member) {
    Evaluator evaluate = evaluator_of(record, image_, before_.data(), by_lapack.data(), member);
    for (const Precondition& precondition : record.contract.preconditions)
      if (!precondition.reported && !score(precondition.holds, record.type, evaluate).passed()) {
        excuse = {Judgement::Kind::bad_input, std::string(precondition.breach)};
        return true;
      }
    for (const auto& [name, check] : record.contract.checks) {
      if (score(check, record.type, evaluate).passed()) continue;
      if (is_finite(evaluate(check.got)))
        excuse = {Judgement::Kind::not_checked,
                  fmt::format("the host control fails the {} check on their input too", name)};
      else
        excuse = {Judgement::Kind::bad_input, "the right result overflows, or does not exist"};
      return true;
    }
    return false;
  };
  outcome.failures.clear();
  check_members(record, image_, before_.data(), after_.data(), 0, outcome, is_excused);
  if (excuse && outcome.failures.empty()) {
    const std::string operand = first_non_finite_input(false);
    return operand.empty() ? *excuse : non_finite_in(operand);
  }
  if (!std::ranges::all_of(outcome.failures, &Failure::unpromised))
    return {Judgement::Kind::wrong, "", std::move(outcome)};
  for (const Failure& failure : outcome.failures)
    if (has_name(failure.symptoms, symptom::lost_to_rounding))
      return {Judgement::Kind::lost_to_rounding, std::string(mode), std::move(outcome)};
  return {Judgement::Kind::inexact, "the manual", std::move(outcome)};
}

double bytes_of_the_inputs(const Record& record) {
  double bytes = 0;
  for (const OperandRecord& data : record.operands)
    if (data.read != Part::none)
      bytes += (is_complex(data.type) ? 16 : 8) *
               static_cast<double>(data.rows * data.cols * record.members);
  return bytes;
}

StoredInput CopiedCall::inputs() {
  const Record& record = call_.record;
  StoredInput input;
  for (const InputShape& shape : record.inputs) {
    const auto data = std::ranges::find(record.operands, shape.name, &OperandRecord::name);
    if (data == record.operands.end() || data->read == Part::none || shape.rows * shape.cols == 0)
      continue;
    auto& members = input[std::string(shape.name)];
    // A family may name an input twice.
    for (Index member = std::ssize(members); member < record.members; ++member) {
      const Matrix values =
          image_.view(before_.data(), data - record.operands.begin(), member).load(data->read);
      members.push_back(apply(values.rows() == shape.rows ? Op::none : Op::transpose, values));
    }
  }
  return input;
}

}  // namespace cuconform
