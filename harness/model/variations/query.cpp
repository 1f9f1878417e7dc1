// The workspace query alone, which takes no memory at any size. It may refuse. If it answers, the
// size has not wrapped: it is not negative, and a problem half as large is neither refused nor
// given more.
#include "harness/model/cases/case.hpp"
#include "harness/model/variations/variations.hpp"
#include "reference/rotations.hpp"

namespace cuconform {
namespace {

// A library may change its method and need less for more. But no workspace grows eightfold when a
// size doubles, so one of at most this cannot have passed 2³¹.
constexpr double too_small_to_wrap = 0x1p28;

// A wrap takes 2³² off a size, and a clamp after it leaves next to nothing. Any other drop is a
// change of method, as Xgeqrf makes above 65,536 rows.
Check has_not_wrapped(const Expression& size, const Expression& size_for_half) {
  const Check neither_wrapped_nor_clamped =
      at_least(stacked(size + number(0x1p32), times(4, size)),
               stacked(times(8, size_for_half), size_for_half));
  return at_least(size, size_for_half)
      .or_else(at_most(size_for_half, too_small_to_wrap).or_else(neither_wrapped_nor_clamped));
}

CaseId with_largest_size_halved(const CaseId& id) {
  auto axes = id.symbol().sizes();
  axes.push_back(&axis::batch);
  const Index largest = std::max(id.longest_size(), id[axis::batch]);
  CaseId halved = id;
  for (const Axis* axis : axes)
    if (id.value(*axis) == largest) halved = halved.with(*axis, (largest + 1) / 2);
  return halved.objection() ? id : halved;
}

// For a larger operand there is no valid call, and so no right size.
bool has_an_address_range(const OperandRecord& operand) {
  return static_cast<double>(operand.rows) * static_cast<double>(operand.cols) *
             static_cast<double>(size_of(operand.type)) <
         0x1p63;
}

// Drops all after the query, and the calls before it that compute.
void end_at_the_query(Record& record, const std::string& query) {
  record.end_at(query);
  for (const Step& step : std::span(record.calls.steps).first(record.calls.steps.size() - 1))
    if (std::ranges::count(step.arguments, Argument::Kind::workspace, &Argument::kind) > 0)
      throw Unavailable(
          "the workspace query cannot run alone, because it follows a call that needs the matrix");
}

// A few numbers on the host may be options. No query reads the rest.
void empty_the_operands(Record& record) {
  record.members = 1;
  for (OperandRecord& operand : record.operands) {
    operand.members = 1;
    operand.scratch = true;
    if (operand.on_host && operand.stride <= 64) continue;
    operand.rows = operand.cols = operand.stride = 0;
    operand.ld = 1;
    operand.read = Part::none;
  }
}

void append_calls(Record& record, const Record& other) {
  const auto renumbered = [&](Step step) {
    for (Argument& argument : step.arguments)
      if (argument.kind == Argument::Kind::object ||
          argument.kind == Argument::Kind::object_address)
        argument.value += static_cast<Index>(record.calls.objects);
    return step;
  };
  for (const auto& [undone, step] : other.calls.cleanups)
    record.calls.cleanups.emplace_back(undone + record.calls.steps.size(), renumbered(step));
  for (const Step& step : other.calls.steps) record.calls.steps.push_back(renumbered(step));
  record.calls.objects += other.calls.objects;
}

// Makes operands of the sizes that the last call reports, so that checks can see them.
std::vector<std::size_t> sizes_as_operands(Record& record, std::array<std::string_view, 2> names) {
  Step& query = record.calls.steps.back();
  const auto parameters = query.function.signature->parameters.last(query.arguments.size());
  std::vector<std::size_t> sizes;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (query.arguments[i].kind != Argument::Kind::size_address) continue;
    query.arguments[i] = {Argument::Kind::operand, std::ssize(record.operands)};
    const Type type = parameters[i].element_bytes == 4 ? Type::i32 : Type::i64;
    sizes.push_back(add_host_number(record, names.at(sizes.size()), type));
  }
  return sizes;
}

}  // namespace

std::size_t add_host_number(Record& record, std::string_view name, Type type) {
  record.operands.push_back({.name = name,
                             .type = type,
                             .rows = 1,
                             .cols = 1,
                             .ld = 1,
                             .stride = 1,
                             .members = 1,
                             .written = Part::all,
                             .on_host = true});
  return record.operands.size() - 1;
}

void keep_only_the_query(Record& record, const CaseId& id, std::optional<Version> version) {
  const std::string query = id.symbol().name() + "_bufferSize";
  Record half = Case::plain_record(with_largest_size_halved(id), nullptr, version);
  end_at_the_query(record, query);
  end_at_the_query(half, query);
  const bool can_exist = std::ranges::all_of(record.operands, has_an_address_range);
  empty_the_operands(record);
  record.calls.steps.back().answer = Answer::success_or_refusal;
  const auto sizes = sizes_as_operands(record, {"size", "host_size"});
  append_calls(record, half);
  const auto half_sizes = sizes_as_operands(record, {"size_for_half", "host_size_for_half"});

  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const Expression size(OperandState{sizes[i], false});
    const Expression size_for_half(OperandState{half_sizes[i], false});
    if (can_exist) record.contract.checks.push_back({"workspace-size", at_least(size, 0)});
    record.contract.checks.push_back({"workspace-size", at_least(size_for_half, 0)});
    if (!can_exist) continue;
    record.contract.checks.push_back({"workspace-growth", has_not_wrapped(size, size_for_half)});
  }
  // LAPACKE takes its workspace itself.
  record.contract.control = [=](const Member& member) {
    for (const auto& each : {sizes, half_sizes})
      for (const std::size_t size : each) member(size).store(0);
  };
}

}  // namespace cuconform
