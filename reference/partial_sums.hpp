#pragma once

#include "reference/expression.hpp"

namespace cuconform {

// The same formula over magnitudes, but each entry of an outermost product is about the most that
// a sum of consecutive terms amounts to.
Expression over_partial_sums(const Expression& formula);

}  // namespace cuconform
