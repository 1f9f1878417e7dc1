// From a user's matrices to the sizes and type of a case. It works from the record, so no family
// needs code for it.
#pragma once

#include "harness/check/user_input.hpp"

namespace cuconform {

// The input is not one that the routine takes.
struct OutsideContract : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Fitted {
  CaseId id;                            // for one member
  std::vector<std::string_view> names;  // of the operands, as the routine has them
};

// The type of the routines that a framework would call on these operands.
Type working_type(const std::vector<UserOperand>& operands);

// `options` is a list such as "uplo=U,pad=1". Throws OutsideContract and UsageError.
Fitted fit(const Symbol& symbol, std::string_view options,
           const std::vector<UserOperand>& operands);

}  // namespace cuconform
