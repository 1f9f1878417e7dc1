#pragma once

#include "harness/cases/case_id.hpp"

namespace cuconform {

// What sets a finding's cases apart from the passing cases of the same symbols.
struct SharedTraits {
  std::vector<std::string> conditions;  // "n ≥ 16", "matrix=ones|rank_1"; every failure meets all
  Index passing_alike = 0;              // the passing cases that meet them too

  std::string text() const;
};

// A condition is named only if chance would hardly have given it to all the failures.
SharedTraits shared_traits(const std::vector<CaseId>& failing, std::vector<const CaseId*> passing);

}  // namespace cuconform
