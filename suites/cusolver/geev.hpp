#pragma once

#include "suites/family.hpp"

namespace cuconform {

// The eigenvalues of a defective A may be far out, but not the sum of their squares, trace(A²).
// A backward error E moves that by at most 2 ‖A‖ ‖E‖ in the Frobenius norm.
inline Check has_the_trace_of_the_square(const Expression& a, const Expression& w, Index n) {
  const auto scale = unit_scale(a);
  const auto unit = times(scale, a);
  const auto size = euclidean_norm(unit);
  return near(transpose(times(scale, w)) * times(scale, w),
              transpose(ones(n, 1)) * diagonal_of(unit * unit), limits::non_symmetric, 2 * n)
      .relative_to({size, size});
}

}  // namespace cuconform
