#pragma once

#include "reference/expression.hpp"

namespace cuconform {

// For each entry of A B, about the most that a sum of consecutive terms amounts to.
Expression partial_sums(const Expression& a, const Expression& b);

}  // namespace cuconform
