// The functions from which the checks of sparse routines are made. Indices count from 0.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

Expression unpack_csr(const Expression& values, const Expression& row_starts,
                      const Expression& columns, Index cols, Index base);
Expression unpack_pattern(const Expression& row_starts, const Expression& columns, Index cols,
                          Index base);
Expression stored_entries(const Expression& row_starts);

Expression gathered(const Expression& a, const Expression& rows, const Expression& cols);
Expression first_indices(Index count);
Expression missing_indices(const Expression& order);

Expression bandwidth(const Expression& pattern);
Expression cholesky_fill(const Expression& pattern);
Expression out_of_turn(const Expression& pattern);
Expression diagonal_entries(const Expression& pattern);
Expression column_rank(const Expression& a, double tolerance);

// The rest are not portable, and so take only inputs.
Expression structural_rank(const Expression& pattern);
Expression postorder_places(const Expression& pattern);
Expression is_symmetric(const Expression& pattern);
Expression shifted(const Expression& a, Scalar shift);
Expression least_norm_solution(const Expression& a, const Expression& b, Index rank);
Expression least_residual(const Expression& a, const Expression& b, Index rank);
Expression inverse_iterate(const Expression& a, Scalar shift, const Expression& start, Index steps);
Expression nearest_to(const Expression& values, Scalar target);
Expression count_in_box(const Expression& values, Scalar left_bottom, Scalar right_top);
// Of LU without pivoting: the first pivot that is zero, or -1; and the matrix that is factored when
// `boost` replaces the pivots that are not above `zero`.
Expression first_zero_of_lu(const Expression& a);
Expression boosted(const Expression& a, double zero, double boost);

}  // namespace cuconform
