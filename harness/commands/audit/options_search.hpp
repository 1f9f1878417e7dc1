// A family maps an id to a call, and cannot be run backwards. So the id of a program's call is
// found by trying values of the axes, until the case would make that call.
#pragma once

#include "harness/commands/audit/facts.hpp"

namespace cuconform {

// Changes only axes with named values. It looks at neither layouts nor the values of scalars.
// Throws CannotCheck, with the first argument that differs, unless some id makes the call.
CaseId with_the_options_of(const Facts& live, CaseId start);

}  // namespace cuconform
