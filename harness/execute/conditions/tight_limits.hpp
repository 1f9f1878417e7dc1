#pragma once

#include "harness/model/cases/case.hpp"

namespace cuconform {

// For condition=tight_limits. LAPACK's limits lie far above what any method reaches, so this
// repeats each check with a small multiple of the host control's own error as its limit. It also
// adds a check that the errors of a sum do not lean one way.
void tighten_limits(Record& record, const CaseId& id, std::optional<Version> version);

}  // namespace cuconform
