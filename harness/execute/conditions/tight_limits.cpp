#include "harness/execute/conditions/tight_limits.hpp"

#include "harness/execute/control_run.hpp"
#include "harness/model/outcome.hpp"
#include "harness/model/variations/variations.hpp"
#include "reference/entrywise.hpp"

namespace cuconform {
namespace {

// The error of a few numbers can be small by luck, so the control gets several inputs.
constexpr Index inputs_for_few_results = 12;
constexpr Index inputs_for_many_results = 2;
constexpr Index many_results = 1024;

bool is_a_result(const OperandRecord& operand) {
  return operand.written != Part::none && !operand.scratch && !is_integer(operand.type);
}

// The control may be exact, or round only once. No library is held to less than an ulp.
void move_results_by_an_ulp(ControlRun& control) {
  Random random(0, 0, 0);
  for (std::size_t i = 0; i < control.record.operands.size(); ++i) {
    const OperandRecord& operand = control.record.operands[i];
    for (Index member = 0; member < operand.members && is_a_result(operand); ++member) {
      const View view = control.image.view(control.after.data(), i, member);
      Matrix values = view.load(operand.written);
      for (double& part : values.parts())
        part += part * ulp_of(operand.type) * (random.below(2) == 0 ? 0.75 : -0.75);
      view.store(values, operand.written);
    }
  }
}

// What the usual check allows for storing a result would hide the error that is to be measured.
Check measuring_all_error(Check check, double threshold) {
  check.limit.threshold = threshold;
  check.rounding = 0;
  if (check.alternative)
    check.alternative = std::make_shared<Check>(measuring_all_error(*check.alternative, threshold));
  return check;
}

// Of each check. It is 0 for one that allows no rounding.
std::vector<double> worst_ratios_of_the_control(const Record& record, const CaseId& id,
                                                std::optional<Version> version) {
  Index results = 0;
  for (const OperandRecord& operand : record.operands)
    if (is_a_result(operand)) results += operand.rows * operand.cols * operand.members;
  std::vector<double> worst(record.contract.checks.size());
  for (Index input = 0;
       input < (results < many_results ? inputs_for_few_results : inputs_for_many_results);
       ++input) {
    Record like = Case::record(id.with(axis::seed, (id[axis::seed] + input) % axis::seed.highest),
                               nullptr, version);
    like.read_conventionally_unread(Part::all);
    ControlRun control(like);
    move_results_by_an_ulp(control);
    std::vector<Check> checks;
    checks.reserve(worst.size());
    for (const NamedCheck& named : like.contract.checks)
      checks.push_back(measuring_all_error(named.check, HUGE_VAL));
    for (Index member = 0; member < like.members; ++member) {
      Evaluator evaluate = control.evaluator(member);
      for (std::size_t i = 0; i < worst.size(); ++i)
        if (const Score seen = score(checks.at(i), like.type, evaluate); !seen.exact)
          worst[i] = std::max(worst[i], seen.ratio);
    }
  }
  return worst;
}

}  // namespace

void tighten_limits(Record& record, const CaseId& id, std::optional<Version> version) {
  const auto excess_error = id.symbol().function.library()->conventions.excess_error;
  const double factor = limits::times_the_control * (excess_error ? excess_error(id) : 1);
  std::vector<NamedCheck>& checks = record.contract.checks;
  const std::vector<double> worst = std::isfinite(factor)
                                        ? worst_ratios_of_the_control(record, id, version)
                                        : std::vector<double>(checks.size());
  for (std::size_t i = 0; i < worst.size(); ++i) {
    const Check usual = checks[i].check;
    if (worst[i] > 0)
      checks.push_back({accuracy_check, measuring_all_error(usual, factor * worst[i])});
    if (usual.kind == Check::Kind::near_each && usual.rounds_to_nearest && !usual.alternative &&
        usual.only_if_zero.empty())
      checks.push_back(
          {bias_check, at_most(rounding_bias(usual.got, usual.want), limits::rounding_bias)});
  }
}

}  // namespace cuconform
