// Whether a user's values are ones on which a routine can be judged.
#pragma once

#include <set>

#include "harness/check/fitting.hpp"

namespace cuconform {

struct Remarks {
  std::set<std::string> warnings;
  std::set<std::string> breaches;  // of the contract
};

struct AdmittedInput {
  StoredInput input;
  std::vector<CaseId> cases;  // none, if there is nothing to judge
};

// The input as the routine gets it, and the cases that cover it. Throws OutsideContract.
AdmittedInput admit(const Fitted& fitted, const std::vector<UserOperand>& operands,
                    Remarks& remarks);

}  // namespace cuconform
