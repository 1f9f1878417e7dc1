// From a symbol or an operation of the families, and a user's matrices, to the cases to run.
#pragma once

#include "harness/commands/check/contract.hpp"

namespace cuconform {

struct Routines {
  std::string_view operation;  // empty if a symbol is named
  std::vector<const Symbol*> symbols;
};

// An operation's symbols of all types, or the one that is named. Throws UsageError.
Routines routines_for(std::string_view target);

struct CheckPlan {
  std::vector<AdmittedInput> calls;  // each has cases
  std::set<std::string> left_out;
  std::set<std::string> changes;  // to the operands
};

// For every symbol that fits. One that does not is passed over if another does. Throws UsageError.
CheckPlan plan_cases(Routines routines, const std::string& axes,
                     const std::vector<UserOperand>& operands, Remarks& remarks);

}  // namespace cuconform
