#pragma once

#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// The case with one change to its sizes, its input or its options, which need not be valid. `donor`
// is a table's case of the same symbol, and so has values that make sense for it. The axes that
// turn a case into another kind of test stay as they are.
CaseId mutated(CaseId id, const CaseId& donor, Random& random);

// They have the same matrix classes and scale, and each has or lacks a member that differs.
bool has_the_same_kind_of_input(const CaseId& id, const CaseId& other);

}  // namespace cuconform
