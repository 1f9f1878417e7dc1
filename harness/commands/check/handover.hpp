// What an operation passes to a routine that does not get the user's matrices as they are.
#pragma once

#include "harness/commands/check/user_input.hpp"

namespace cuconform {

struct Handed {
  std::string change;  // what was done to the operands, for the user; or nothing
  std::string axes;    // that the operation sets
  bool is_called = true;
};

// Changes finite operands, which are in the operation's order, into the routine's.
using Prepare = Handed (*)(std::vector<UserOperand>& operands);

// An object at namespace scope registers it, and makes those symbols of the family that match the
// glob part of the operation.
struct Handover {
  Handover(std::string_view operation, std::string_view family, Prepare prepare,
           std::string symbols = "*");
};

// Null if there is none.
Prepare handover_to(const Symbol& symbol, std::string_view operation);

}  // namespace cuconform
