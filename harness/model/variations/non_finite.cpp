// One NaN or Inf in the first input. It must show in the result, and spoil no other member.
#include "harness/model/variations/variations.hpp"
#include "reference/algebra.hpp"
#include "reference/entrywise.hpp"

namespace cuconform {
namespace {

bool is_info(const OperandRecord& operand) {
  return operand.role == OperandRole::info || operand.if_all_is_well;
}

bool is_result(const OperandRecord& operand) {
  return operand.written != Part::none && !operand.scratch && !is_integer(operand.type);
}

Expression is_all_finite(const Record& record, std::size_t operand) {
  const OperandRecord& data = record.operands[operand];
  const Expression whole(OperandState{operand, false});
  const Expression result =
      data.spare_rows + data.spare_cols == 0
          ? whole
          : submatrix(whole, 0, 0, data.rows - data.spare_rows, data.cols - data.spare_cols);
  // What is not read starts as NaN.
  const Part part = data.read == Part::none ? data.written : data.read;
  return all_finite(part == Part::all ? result : triangle(result, part));
}

std::size_t operand_to_plant_in(const Record& record) {
  auto found = std::ranges::find_if(record.operands, [](const OperandRecord& operand) {
    const bool no_call_takes_it = operand.scratch && operand.written == Part::none;
    return (operand.is_matrix || operand.place_for_nan) && operand.read != Part::none &&
           !no_call_takes_it;
  });
  if (found == record.operands.end())
    found = std::ranges::find_if(record.operands, [](const OperandRecord& operand) {
      return !is_integer(operand.type) && operand.read != Part::none;
    });
  if (found == record.operands.end() || is_integer(found->type))
    throw Unavailable("a NaN or Inf cannot be planted in an input of integers");
  return found - record.operands.begin();
}

void plant_in(OperandRecord& operand, const CaseId& id) {
  // Off the diagonal, where no routine can divide it away. A search for the largest entry, though,
  // treats a NaN differently if it comes first.
  std::pair place = operand.read == Part::upper ? std::pair(Index{0}, operand.cols - 1)
                                                : std::pair(operand.rows - 1, Index{0});
  if (id[axis::plant] == Plant::nan_first) place = {0, 0};
  const auto [row, column] = operand.place_for_nan.value_or(place);
  operand.values = [clean = operand.values, row, column,
                    bad = id[axis::bad] < 0 ? -1 : id[axis::bad] - id[axis::member],
                    planted = id[axis::plant] == Plant::inf ? HUGE_VAL : NAN](Type type,
                                                                              Index member) {
    Matrix a = clean(type, member);
    if (bad < 0 || bad == member) a.set(row, column, planted);
    return a;
  };
}

// Somewhere; in each output that holds the answer itself; and in each entry whose formula has it.
std::vector<Check> places_it_must_reach(const Record& record, bool is_nan) {
  std::vector<Check> checks;
  Expression all_are_finite = 1;
  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    if (!is_result(record.operands[i])) continue;
    all_are_finite = all_are_finite * is_all_finite(record, i);
    if (is_nan && record.operands[i].shows_nan)
      checks.push_back(equal(is_all_finite(record, i), 0));
  }
  for (const NamedCheck& named : record.contract.checks)
    if (is_nan && named.check.kind == Check::Kind::near_each)
      checks.push_back(at_least(non_finite(named.check.got), non_finite(named.check.want)));
  checks.push_back(equal(all_are_finite, 0));
  return checks;
}

}  // namespace

void plant_non_finite(Record& record, const CaseId& id) {
  const std::size_t input = operand_to_plant_in(record);
  plant_in(record.operands[input], id);
  const bool is_nan = id[axis::plant] != Plant::inf;
  std::vector<Check> reached = places_it_must_reach(record, is_nan);

  const Expression is_clean = all_finite(Expression(OperandState{input, true}));
  if (id[axis::bad] < 0) record.contract.checks.clear();
  for (NamedCheck& named : record.contract.checks)
    named.check.only_if_zero.insert(named.check.only_if_zero.begin(), is_clean + -1);

  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    const OperandRecord& operand = record.operands[i];
    if (is_result(operand) && operand.read == Part::none)
      record.contract.must_be_written.push_back(i);
    if (!is_info(operand)) continue;
    // Any other value tells of the bad input, if it is one that the routine wrote.
    const Expression info(OperandState{i, false});
    record.contract.checks.push_back({"info", at_least(info, -most_parameters)});
    for (Check& check : reached)
      check.only_if_zero.push_back(operand.if_all_is_well ? info + -*operand.if_all_is_well : info);
  }
  if (std::ranges::any_of(record.operands, is_info)) record.contract.must_be_written.clear();
  for (Check& check : reached)
    record.contract.checks.push_back({non_finite_check, std::move(check).if_zero(is_clean)});
  record.contract.preconditions.clear();
}

}  // namespace cuconform
