// How well X solves A X = B, column by column.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

inline double largest_in_column(const Matrix& a, Index j) {
  double largest = 0;
  for (Index i = 0; i < a.rows(); ++i) largest = max_or_nan(largest, modulus(a(i, j)));
  return largest;
}

inline double largest_row_sum(const Matrix& a) { return norm_1(apply(Op::transpose, a)); }

// The largest |r| / (|A| |x|) of the columns of the residual R, in the infinity norm.
inline double relative_residual(const Matrix& r, const Matrix& a, const Matrix& x) {
  const double norm = largest_row_sum(a);
  double worst = 0;
  for (Index j = 0; j < x.cols(); ++j)
    if (const double size = largest_in_column(r, j); size != 0)
      worst = max_or_nan(worst, size / (norm * largest_in_column(x, j)));
  return worst;
}

inline Matrix backward_error(const Matrix& a, const Matrix& x, const Matrix& b, const Matrix& ax) {
  return relative_residual(difference(b, ax), a, x);
}

// The largest |A^H (b - Ax)| / (|A^H| (|b| + |A| |x|)) of the columns, in the infinity norm.
inline Matrix least_squares_error(const Matrix& a, const Matrix& x, const Matrix& b,
                                  const Matrix& ax) {
  const Matrix r = difference(b, ax);
  const double by_rows = largest_row_sum(a);
  const double by_columns = norm_1(a);
  // A^H r would leave the range for scaled inputs.
  const Matrix unit_a = Matrix::of(a.rows(), a.cols(), a.complex(),
                                   [&](Index i, Index j) { return a(i, j) / by_columns; });
  double worst = 0;
  for (Index j = 0; j < x.cols(); ++j) {
    const double size = largest_in_column(b, j) + by_rows * largest_in_column(x, j);
    for (Index k = 0; k < a.cols(); ++k) {
      Scalar dot = 0;
      for (Index i = 0; i < a.rows(); ++i) dot += std::conj(unit_a(i, k)) * r(i, j);
      if (dot != 0.0) worst = max_or_nan(worst, modulus(dot) / size);
    }
  }
  return worst;
}

// Each column of A over the 1-norm of that of X. Zero stays zero.
inline Matrix over_column_norms(const Matrix& a, const Matrix& x) {
  Matrix result = a;
  for (Index j = 0; j < a.cols(); ++j) {
    const double norm = norm_1(submatrix(x, 0, j, x.rows(), 1));
    for (Index i = 0; i < a.rows(); ++i)
      if (a(i, j) != 0.0) result.set(i, j, a(i, j) / norm);
  }
  return result;
}

}  // namespace cuconform::portable
