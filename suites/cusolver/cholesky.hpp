// What a Cholesky factorisation is judged on, wherever its matrix lies.
#pragma once

#include "reference/entrywise.hpp"
#include "suites/family.hpp"

namespace cuconform {

inline void expect_cholesky(Case& c, const Expression& input, const Expression& l,
                            const Operand& info) {
  const auto right_infos = cholesky_infos(input, c.type());
  c.expect("info", one_of(info, right_infos));
  c.expect("residual", near(l * adjoint(l), input, limits::linear, c.id()[axis::n]).if_zero(info));
  c.expect("diagonal", positive(diagonal_of(l)).if_zero(info));
  // LAPACK drops the imaginary part that rounding leaves in a pivot; the manual does not say so.
  // A real part that is not positive makes NaN of the roots, and so is never permitted.
  if (is_complex(c.type())) {
    const auto real = real_part(diagonal_of(l));
    const auto pivots =
        each_times(each_times(diagonal_of(l), powers(real, -0.5)), powers(real, 1.5));
    c.permitted_symptom(
        "imaginary-by-rounding", {"diagonal"},
        near(pivots, each_times(real, real), limits::linear, c.id()[axis::n]).relative_to({input}));
  }
  c.reports_unless(equal(info, 0), "A is not positive definite");
  c.symptom("one-too-high", {"info"}, one_of(info, offset_infos(right_infos, 1)));
}

}  // namespace cuconform
