#include "harness/commands/check/operation.hpp"

#include <fmt/format.h>

namespace cuconform {
namespace {

template <class Entry>
std::vector<Entry>& registered_operations() {
  static std::vector<Entry> entries;
  return entries;
}

template <class Entry>
const Entry* registered_as(std::string_view name, std::string_view Entry::* field) {
  const auto found = std::ranges::find(registered_operations<Entry>(), name, field);
  return found == registered_operations<Entry>().end() ? nullptr : &*found;
}

}  // namespace

Operations::Operations(std::vector<ArrayOperation> operations) {
  std::ranges::move(operations, std::back_inserter(registered_operations<ArrayOperation>()));
}

Operations::Operations(std::vector<OperationResult> results) {
  std::ranges::move(results, std::back_inserter(registered_operations<OperationResult>()));
}

const ArrayOperation* array_operation_named(std::string_view name) {
  return registered_as(name, &ArrayOperation::name);
}

const OperationResult* result_of_operation(std::string_view name) {
  return registered_as(name, &OperationResult::operation);
}

std::vector<std::string_view> operations_to_check() {
  std::set<std::string_view> names;
  for (const auto& each : registered_operations<ArrayOperation>()) names.insert(each.name);
  for (const auto& each : registered_operations<OperationResult>()) names.insert(each.operation);
  for (const std::string_view name : operation_names()) names.insert(name);
  return {names.begin(), names.end()};
}

UserArrays read_arrays(const std::vector<UserFile>& named) {
  UserArrays arrays;
  for (const UserFile& file : named)
    arrays.emplace(file.name, read_array_file(file.path, file.key));
  return arrays;
}

Array output_as_stack(const UserArrays& outputs, std::string_view name, Index members, Index rows,
                      Index cols) {
  const Array& values = outputs.find(name)->second.values;
  const auto stack = values.as_stack_of(rows, cols);
  if (!stack || stack->members() != members)
    throw UsageError(fmt::format("wrong shape: the output {} is {}, and must be {}{}{}", name,
                                 values.shape_text(),
                                 members > 1 ? fmt::format("{}x", members) : "", rows,
                                 cols == 1 ? "" : fmt::format("x{}", cols)));
  return *stack;
}

bool GivenResult::has(std::string_view output, Index rows, Index cols) const {
  const auto stack = outputs.find(output)->second.values.as_stack_of(rows, cols);
  return stack && stack->members() == members;
}

Expression GivenResult::output(std::string_view name, Index rows, Index cols) const {
  return Expression(output_as_stack(outputs, name, members, rows, cols).member(member).matrix());
}

}  // namespace cuconform
