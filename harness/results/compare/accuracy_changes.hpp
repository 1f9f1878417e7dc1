// Which symbols still pass, but have become much less accurate.
#pragma once

#include "harness/results/compare/comparison.hpp"

namespace cuconform {

std::vector<Change> accuracy_changes(const RunSummary& base, const RunSummary& now);

}  // namespace cuconform
