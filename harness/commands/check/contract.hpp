// Whether a user's values are ones on which a routine can be judged.
#pragma once

#include <set>

#include "harness/commands/check/fitting.hpp"

namespace cuconform {

// An entry is not finite, or not of the routine's type.
struct BadValue : OutsideContract {
  using OutsideContract::OutsideContract;
};

struct Remarks {
  std::set<std::string> warnings;
  std::set<std::string> breaches;   // of the contract
  std::set<std::string> notes;      // on what a right result is worth
  std::set<std::string> ranked;     // the inputs whose rank was measured, by content
  std::set<std::string> generated;  // the inputs that the user left out
};

struct AdmittedInput {
  StoredInput input;
  std::vector<CaseId> cases;  // none, if there is nothing to judge
};

// " in matrix 2", or nothing for a single one.
std::string of_member(Index member, Index members);

// Throws BadValue, with the name that `entry` gives.
void require_a_value_of(Type type, Scalar given, Scalar rounded,
                        const std::function<std::string()>& entry);
void warn_of_another_type(std::string_view name, bool is_rounded, std::optional<Type> of_the_file,
                          Type passed, Remarks& remarks);

// The input as the routine gets it, and the cases that cover it. Throws BadValue.
AdmittedInput admit(const Fitted& fitted, std::string_view operation,
                    const std::vector<UserOperand>& operands, Remarks& remarks);

}  // namespace cuconform
