// What the suites tell `check` about an operation in the user's own terms.
#pragma once

#include "harness/commands/check/answer.hpp"
#include "harness/commands/check/contract.hpp"
#include "harness/commands/check/user_files.hpp"

namespace cuconform {

// By the first spellings of their names.
using UserArrays = std::map<std::string, ArrayFile, std::less<>>;

// It chooses its own calls, from arrays that may be as large as a layer's weights. `axes` is a list
// such as "math=tf32". The functions throw UsageError and OutsideContract.
struct ArrayOperation {
  std::string_view name;
  OperandNames inputs;
  OperandNames outputs;
  std::vector<AdmittedInput> (*plan)(const UserArrays& inputs, const std::string& axes,
                                     Remarks& remarks);
  RoutineAnswer (*judge)(const UserArrays& inputs, const UserArrays& outputs,
                         const std::string& axes, const std::vector<KnownBug>& bugs,
                         Remarks& remarks);
};

// One member of a stack, with the result that the user has for it.
struct GivenResult {
  Index rows(std::string_view input) const { return inputs.find(input)->second.rows(); }
  Index cols(std::string_view input) const { return inputs.find(input)->second.cols(); }
  Expression input(std::string_view name) const { return Expression(inputs.find(name)->second); }
  bool has(std::string_view output) const { return outputs.contains(output); }
  bool has(std::string_view output, Index rows, Index cols) const;
  // Throws UsageError if it has another shape.
  Expression output(std::string_view name, Index rows, Index cols = 1) const;

  CaseId id;  // of one of the operation's routines, for the options
  Type type;
  std::map<std::string, Matrix, std::less<>> inputs;
  const UserArrays& outputs;
  Index member;
  Index members;
};

// The result of an operation whose routines the families name.
struct OperationResult {
  std::string_view operation;
  OperandNames inputs;
  std::vector<OperandNames> forms;
  std::vector<NamedCheck> (*checks)(const GivenResult& given);
};

// Objects at namespace scope register them.
struct Operations {
  explicit Operations(std::vector<ArrayOperation> operations);
  explicit Operations(std::vector<OperationResult> results);
};

// These are null if there is none.
const ArrayOperation* array_operation_named(std::string_view name);
const OperationResult* result_of_operation(std::string_view name);

// Of both kinds.
std::vector<std::string_view> operations_to_check();

// Throws UsageError.
UserArrays read_arrays(const std::vector<UserFile>& named);
// As so many matrices of this shape. Throws UsageError.
Array output_as_stack(const UserArrays& outputs, std::string_view name, Index members, Index rows,
                      Index cols);

}  // namespace cuconform
