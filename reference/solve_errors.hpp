// How well X solves A X = B, column by column. Refinement measures that in the ∞-norm.
#pragma once

#include "reference/check.hpp"

namespace cuconform {

Expression backward_error(const Expression& a, const Expression& x, const Expression& b);
Expression least_squares_error(const Expression& a, const Expression& x, const Expression& b);

Expression over_column_norms(const Expression& a, const Expression& x);
// LAPACK's dget02 and dpot02: the largest ‖b − Ax‖₁ / (‖A‖₁ ‖x‖₁ ε) of the columns.
Check solves_each_column(const Expression& a, const Expression& x, const Expression& b, Index n);

Expression column_sums(const Expression& a);
// 1 or 0, for checks that depend on what a routine reports.
Expression is_negative(const Expression& number);
Expression is_not_negative(const Expression& number);

}  // namespace cuconform
