#pragma once

#include "harness/compare/comparison.hpp"

namespace cuconform {

// The failures of both runs as new, the same, fixed, known or not tried again. It goes by cases
// where both runs still have them, and else by symbol and check.
std::vector<Change> failure_changes(const SavedRun& base, const SavedRun& now);

}  // namespace cuconform
