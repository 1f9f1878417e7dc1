// From the runs of `check` to its answer: for each routine, what ran and whether it was right.
#pragma once

#include "harness/commands/check/answer.hpp"
#include "harness/schedule/run.hpp"

namespace cuconform {

// Tells the user. Unlike in other runs, a known bug fails: the answer is no less wrong for it.
ExitStatus conclude_check(const RunResults& results);
// It also fills in the runs and their routines.
void conclude_check(const RunResults& results, CheckAnswer& answer);

// The symbol, type and axes of the case.
RoutineAnswer routine_of(const CaseId& id);

}  // namespace cuconform
