// Inputs that show a fault which random values would hide in their rounding errors.
#pragma once

#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// The same call on such an input, if it has one.
using Sharpen = std::optional<CaseId> (*)(const CaseId&);

// An object of this type at namespace scope registers a kind of them.
struct SharperInputRegistration {
  explicit SharperInputRegistration(Sharpen sharpen);
};

std::vector<CaseId> on_sharper_inputs(const CaseId& id);

}  // namespace cuconform
