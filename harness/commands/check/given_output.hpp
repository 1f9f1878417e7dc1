// Judges a result that the user already has. No library is called.
#pragma once

#include "harness/commands/check/operation.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// The operands that the routine leaves a result in.
OperandNames results_in(const Record& record);

// Applies those of the case's checks that need no other results than these stacks, which have the
// shapes of the operands that they are named for. Throws UsageError if no check is left for one.
std::optional<Failure> failure_of_outputs(const CaseId& id, const StoredInput& input,
                                          const std::map<std::string_view, Array>& outputs);

// Makes the answer `wrong`, with the known bug of any version that has this symptom.
void mark_wrong(RoutineAnswer& answer, const CaseId& id, const Failure& failure,
                const std::vector<KnownBug>& bugs);

// Throws OutsideContract if the host control fails the case too, as when its result overflows.
void require_a_right_result(const CaseId& id, const StoredInput& input);

// Both throw UsageError.
RoutineAnswer judge_outputs_of_symbol(const AdmittedInput& admitted, const UserArrays& outputs,
                                      const std::vector<KnownBug>& bugs);
RoutineAnswer judge_outputs_of_operation(const OperationResult& result, const CaseId& id,
                                         const std::vector<UserOperand>& inputs,
                                         const UserArrays& outputs, Remarks& remarks);

}  // namespace cuconform
