#include "harness/commands/selftest/fault_injector.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/commands/selftest/wrong_results.hpp"
#include "harness/model/errors.hpp"

namespace cuconform {
namespace {

// Each changes a single bit.
void inject_stray_writes(FaultInjector& injector, std::size_t operand) {
  const OperandRecord& data = injector.run.record.operands[operand];
  const auto write = [&](Fault fault, std::byte* at, const std::string& where) {
    *at ^= std::byte{1};
    injector.judge(fault, operand, where);
  };
  const View last = injector.result(operand, data.members - 1);
  write(Fault::write_past_the_end, last.cols == 0 ? last.data : last.at(last.rows, last.cols - 1),
        "");
  write(Fault::write_past_the_end, injector.result(operand, 0).at(-1, 0), ", before its start");
  const Index rows_of_others = data.interleaves() ? (data.members - 1) * data.stride : 0;
  if (last.ld > rows_of_others + last.rows && last.cols > 0)
    write(Fault::write_to_padding, last.at(last.rows, 0), "");
  else
    injector.skip(Fault::write_to_padding, operand, "it has no padding");

  if (last.rows * last.cols == 0) return;
  for (const Index j : std::set<Index>{0, last.cols - 1})
    for (const Index i : std::set<Index>{0, last.rows - 1})
      if (const auto [first, end] = rows_in(data.written, last.rows, j); i < first || i >= end)
        write(Fault::write_to_input, last.at(i, j), fmt::format("({},{})", i, j));
}

bool is_telescoping(const OperandRecord& data) {
  const auto recipe = data.recipe();
  return recipe && recipe->draw == Draw::telescoping && data.read != Part::none;
}

// The control runs again without one entry of a factor, and so loses one term of some sums.
void inject_dropped_terms(FaultInjector& injector, std::size_t operand) {
  ControlRun& run = injector.run;
  const Recipe recipe = run.record.operands[operand].recipe().value_or(Recipe());
  const Index depth = recipe.sums_run_down ? recipe.rows : recipe.cols;
  if (recipe.cancels || recipe.rows * recipe.cols == 0) return;
  for (const Index term : std::set<Index>{0, depth / 2, depth - 1}) {
    const View factor = run.image.view(run.before.data(), operand, run.record.members - 1);
    const auto [i, j] =
        recipe.sums_run_down ? std::pair(term, Index{0}) : std::pair(Index{0}, term);
    const View entry{factor.type, factor.at(i, j), 1, 1, 1};
    const Matrix right = entry.load();
    entry.store(0);
    run_control_again(run.record, run.image, run.before.data(), run.after.data());
    entry.store(right);
    View{entry.type, run.after.data() + (entry.data - run.before.data()), 1, 1, 1}.store(right);
    injector.judge(Fault::term_dropped, operand, fmt::format("({},{})", i, j));
  }
}

}  // namespace

bool has_telescoping_sums(const Record& record) {
  return std::ranges::any_of(record.operands, is_telescoping);
}

FaultInjector::FaultInjector(const Record& record, TestedDevice device)
    : run(record), right_(run.after) {
  if (!run.passes()) throw CannotRun("the host control fails with no fault planted");
  const auto scratch = scratch_for_device_checks(record, run.image);
  if (scratch && !device_.emplace(device, run, *scratch).passes()) device_.reset();
}

bool covers(const Matrix& where, Index i, Index j) {
  if (where.rows() * where.cols() == 1) return where(0) != 0.0;
  return j < where.cols() && where(i, j) != 0.0;
}

bool reports_a_failure(ControlRun& run, Index member) {
  const auto& operands = run.record.operands;
  const auto info = std::ranges::find(operands, OperandRole::info, &OperandRecord::role);
  return info != operands.end() &&
         largest_modulus(
             run.image.view(run.after.data(), info - operands.begin(), member).load()) != 0;
}

void FaultInjector::judge(Fault fault, std::size_t operand, const std::string& where) {
  if (run.after == right_) {
    skip(fault, operand, "the result would be the same");
    return;
  }
  const bool caught = !run.passes() && !(device_ && device_->passes());
  injected.push_back({fault, std::string(run.record.operands[operand].name) + where, "", caught,
                      device_.has_value()});
  run.after = right_;
}

void FaultInjector::skip(Fault fault, std::size_t operand, std::string_view reason) {
  injected.push_back({fault, std::string(run.record.operands[operand].name), reason});
  run.after = right_;
}

std::vector<InjectedFault> inject_faults(const Record& record, TestedDevice device) {
  FaultInjector injector(record, device);
  for (std::size_t operand = 0; operand < record.operands.size(); ++operand) {
    inject_stray_writes(injector, operand);
    if (record.operands[operand].written != Part::none) inject_wrong_results(injector, operand);
    if (is_telescoping(record.operands[operand])) inject_dropped_terms(injector, operand);
  }
  const auto explain_absence = [&](Fault fault, std::string_view reason) {
    if (std::ranges::count(injector.injected, fault, &InjectedFault::fault) == 0)
      injector.injected.push_back({fault, "", reason});
  };
  explain_absence(Fault::wrong_info, "there is no info");
  explain_absence(Fault::write_to_input, "every operand may be written");
  for (const Fault fault : {Fault::off_by_one, Fault::term_dropped})
    explain_absence(fault, "it takes terms=telescoping");
  explain_absence(Fault::tile_unwritten, "it takes a large matrix, or terms=telescoping");
  return std::move(injector.injected);
}

}  // namespace cuconform
