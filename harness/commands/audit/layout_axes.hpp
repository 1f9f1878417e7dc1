#pragma once

#include "harness/commands/audit/matching.hpp"

namespace cuconform {

// Sets the padding, offsets, gaps and sharing, as far as the symbol's axes can say them. They
// matter for running the call again, and not for judging it.
CaseId with_the_layout_of(const std::vector<std::optional<OperandPlace>>& places, CaseId id);

}  // namespace cuconform
