// The functions from which checks put a result back together. Each is described beside its
// namesake in portable/ or matrix.hpp.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

Expression operator*(const Expression& a, const Expression& b);
Expression operator+(const Expression& a, const Expression& b);
Expression times(const Expression& scalar, const Expression& a);
Expression adjoint(const Expression& a);
Expression transpose(const Expression& a);
Expression op(Op operation, const Expression& a);
Expression scale_columns(const Expression& a, const Expression& d);

Expression identity(Index n);
Expression number(double value);
Expression first_columns(const Expression& a, const Expression& count);
Expression first_rows(const Expression& a, const Expression& count);
Expression submatrix(const Expression& a, Index row, Index col, Index rows, Index cols);
Expression flipped(const Expression& a);
Expression diagonal_matrix(const Expression& d, Index n, Index above = 0);
Expression all_finite(const Expression& a);
Expression diagonal_of(const Expression& a);
Expression real_part(const Expression& a);
Expression sorted(const Expression& values);
Expression triangle(const Expression& a, Part uplo);
Expression hermitian_from(const Expression& a, Part uplo);
Expression symmetric_from(const Expression& a, Part uplo);
Expression dense_from_csr(const Expression& values, const Expression& row_starts,
                          const Expression& columns, Index cols);

Expression unit_lower_factor(const Expression& packed, const Expression& stop = 0);
Expression upper_factor(const Expression& packed, const Expression& stop = 0);
Expression q_factor(const Expression& packed, const Expression& tau);
Expression swap_rows(const Expression& a, const Expression& pivots);

}  // namespace cuconform
