#include "harness/model/variations/variations.hpp"

#include "harness/model/cases/parameter_names.hpp"

namespace cuconform {
namespace {

// Below the normal range a rounding error no longer shrinks with the value, so LAPACK's testers
// take no norm as smaller than that (dsyt21).
void allow_for_underflow(Record& record) {
  Index rows = 1;
  double least = smallest_normal(record.type);
  for (const OperandRecord& operand : record.operands) {
    rows = std::max(rows, operand.rows);
    if (!is_integer(operand.type)) least = std::max(least, smallest_normal(operand.type));
  }
  const auto floored = [&](Check check) {
    check.least_norm = std::max(check.least_norm, least * static_cast<double>(rows));
    return check;
  };
  for (auto& [name, check] : record.contract.checks) {
    check = floored(check);
    if (check.alternative) check.alternative = std::make_shared<Check>(floored(*check.alternative));
  }
}

// Another option could make the argument one that the routine never looks at.
bool has_other_options(const CaseId& id) {
  return std::ranges::any_of(id.symbol().axes, [&](const Axis* axis) {
    if (!axis->default_value) return id.value(*axis) == 0;
    return !axis->choices.empty() && axis != &axis::illegal && axis != &axis::type &&
           axis != &axis::matrix && id.value(*axis) != *axis->default_value;
  });
}

const char* objection_to_planting(const CaseId& id) {
  std::vector<Index> sizes;
  for (const Axis* size : id.symbol().sizes()) sizes.push_back(id.value(*size));
  if (!sizes.empty() && (std::ranges::min(sizes) < 1 || std::ranges::max(sizes) < 2))
    return "with plant=, every size must be at least 1, and one of them must be at least 2";
  return nullptr;
}

}  // namespace

std::vector<const Axis*> variation_axes(const Function& function,
                                        const std::vector<const Axis*>& own) {
  std::vector<const Axis*> axes;
  // Some families list it themselves, which fixes its place in their ids.
  if (std::ranges::count(own, &axis::matrix) > 0 && std::ranges::count(own, &axis::plant) == 0)
    axes.push_back(&axis::plant);
  if (const auto of_the_library = function.library()->conventions.variation_axes)
    std::ranges::copy(of_the_library(function), std::back_inserter(axes));
  axes.push_back(&axis::condition);
  if (const HandleKind* handle = function.signature->handle; handle && handle->destroy)
    axes.push_back(&axis::sequence);
  return axes;
}

const char* is_illegal_among(const CaseId& id, std::initializer_list<std::string_view> parameters) {
  return std::ranges::count(parameters, axis::illegal.choices[id[axis::illegal]]) > 0
             ? "illegal= cannot name this parameter, because the manual gives no illegal value for "
               "it"
             : nullptr;
}

const char* objection_to_variations(const CaseId& id) {
  if (id[axis::illegal] != 0) {
    if (!illegal_position(id)) return "illegal= names a parameter that this routine does not have";
    if (has_other_options(id))
      return "with illegal=, every size must be at least 1, and options with named values must "
             "keep their defaults, except type= and matrix=";
  }
  if (const char* reason = objection_to_conditions(id)) return reason;
  if (id[axis::batch] == 0)
    if (const char* reason = objection_to_an_empty_batch(id)) return reason;
  if (const auto objection = id.symbol().function.library()->conventions.objection)
    if (const char* reason = objection(id)) return reason;
  if (id[axis::promise] != Promise::none && id[axis::mode] != Mode::standard)
    return "promise= cannot be combined with mode=";
  if (id[axis::run] == Extent::query && !is_declared(id.symbol().name() + "_bufferSize"))
    return "run=query cannot be used, because the routine has no workspace query";
  if (id[axis::plant] != Plant::none) return objection_to_planting(id);
  return nullptr;
}

Record varied(Record record, const CaseId& id, std::optional<Version> version) {
  if (id[axis::scale] == Scale::subnormal) allow_for_underflow(record);
  if (id[axis::plant] != Plant::none) plant_non_finite(record, id);
  if (id[axis::illegal] != 0) pass_illegal_argument(record, id);
  if (id[axis::run] == Extent::query) keep_only_the_query(record, id, version);
  if (id[axis::batch] == 0) empty_the_batch(record, id);
  if (id[axis::mode] != Mode::standard) set_mode(record, id);
  record.scheduling.promise = id[axis::promise];
  if (is_conditional(id)) set_condition(record, id);
  if (const auto adapt = id.symbol().function.library()->conventions.adapt) adapt(record, id);
  for (Step& step : record.calls.steps)
    step.is_the_routine = std::string_view(step.function.name) == id.symbol().function.name;
  // Another lane's wait for the whole context would end a capture.
  record.scheduling.alone = record.scheduling.alone || record.scheduling.promise == Promise::graph;
  return record;
}

}  // namespace cuconform
