// How well X solves A X = B, column by column. Refinement measures that in the ∞-norm.
#pragma once

#include "reference/check.hpp"

namespace cuconform {

// The largest ‖r‖ / (‖A‖ ‖x‖) of the columns of the residual R.
double relative_residual(const Matrix& r, const Matrix& a, const Matrix& x);
Expression backward_error(const Expression& a, const Expression& x, const Expression& b);
// The largest ‖Aᴴr‖ / (‖Aᴴ‖ (‖b‖ + ‖A‖ ‖x‖)).
Expression least_squares_error(const Expression& a, const Expression& x, const Expression& b);

// Each column of `a` over the 1-norm of that of `x`. Zero stays zero.
Expression over_column_norms(const Expression& a, const Expression& x);
// LAPACK's dget02 and dpot02: the largest ‖b − Ax‖₁ / (‖A‖₁ ‖x‖₁ ε) of the columns.
Check solves_each_column(const Expression& a, const Expression& x, const Expression& b, Index n);

// A row, which does not depend on the order of the rows of A.
Expression column_sums(const Expression& a);
// 1 or 0, for checks that depend on what a routine reports.
Expression is_negative(const Expression& number);
Expression is_not_negative(const Expression& number);

}  // namespace cuconform
