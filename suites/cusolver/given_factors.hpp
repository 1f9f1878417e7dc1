// Solves that start from the caller's own factors, with no factorisation anywhere.
#pragma once

#include "reference/solve_errors.hpp"
#include "suites/family.hpp"

namespace cuconform {

namespace axis {
inline const auto given_factors = choice_axis<bool>("factors", {"computed", "given"});
}  // namespace axis

// Two triangular solves are backward stable relative to the triangles (Higham, theorem 8.5). Their
// product is never formed, so the check takes no longer than the solve.
inline Check solves_with_factors(const Expression& left, const Expression& right,
                                 const Expression& x, const Expression& b, Index n) {
  Check check = solves_each_column(left, x, b, n);
  check.got = over_column_norms(left * (right * x), x);
  return std::move(check).relative_to({left, right});
}

}  // namespace cuconform
