// Products, and the parts of a matrix.
#pragma once

#include <functional>

#include "reference/matrix.hpp"

// NOLINTBEGIN(modernize-use-ranges): a reproducer is C++17
namespace cuconform::portable {

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  if (a.complex() != b.complex()) return as_complex(a) * as_complex(b);
  Matrix c(a.rows(), b.cols(), a.complex());
  const Index height = a.rows() * (a.complex() ? 2 : 1);
  for (Index j = 0; j < b.cols(); ++j)
    for (Index k = 0; k < a.cols(); ++k) {
      const double* x = a.parts().data() + k * height;
      double* sum = c.parts().data() + j * height;
      const Scalar y = b(k, j);
      for (Index i = 0; i < height; ++i) sum[i] += x[i] * y.real();
      for (Index i = 0; i < height && a.complex(); i += 2) {
        sum[i] -= x[i + 1] * y.imag();
        sum[i + 1] += x[i] * y.imag();
      }
    }
  return c;
}

inline Matrix operator+(const Matrix& a, const Matrix& b) {
  if (a.complex() != b.complex() || a.rows() != b.rows() || a.cols() != b.cols())
    return Matrix::of(a.rows(), a.cols(), a.complex() || b.complex(),
                      [&](Index i, Index j) { return a(i, j) + b(i, j); });
  Matrix sum = a;
  std::transform(a.parts().begin(), a.parts().end(), b.parts().begin(), sum.parts().begin(),
                 std::plus());
  return sum;
}

inline Matrix adjoint(const Matrix& a) { return apply(Op::adjoint, a); }

inline Matrix transpose(const Matrix& a) { return apply(Op::transpose, a); }

// A diag(d), from as many columns of A as d has entries.
inline Matrix scale_columns(const Matrix& a, const Matrix& d) {
  return Matrix::of(a.rows(), d.rows(), a.complex() || d.complex(),
                    [&](Index i, Index j) { return a(i, j) * d(j); });
}

// A row, which does not depend on the order of the rows of A.
inline Matrix column_sums(const Matrix& a) {
  return Matrix::of(1, a.cols(), a.complex(), [&](Index, Index j) {
    Scalar sum = 0;
    for (Index i = 0; i < a.rows(); ++i) sum += a(i, j);
    return sum;
  });
}

inline Matrix identity(Index n) { return Matrix::identity(n); }

// A count that is out of range is taken to the nearest that is not.
inline Matrix first_columns(const Matrix& a, const Matrix& count) {
  return submatrix(a, 0, 0, a.rows(), std::clamp<Index>(count.integer(), 0, a.cols()));
}

inline Matrix first_rows(const Matrix& a, const Matrix& count) {
  return submatrix(a, 0, 0, std::clamp<Index>(count.integer(), 0, a.rows()), a.cols());
}

// Square, with `d` on the diagonal that is `above` the main one.
inline Matrix diagonal_matrix(const Matrix& d, Index n, Index above) {
  return Matrix::of(n, n, d.complex(), [&](Index i, Index j) { return j - i == above ? d(i) : 0; });
}

inline Matrix diagonal_of(const Matrix& a) {
  return Matrix::of(std::min(a.rows(), a.cols()), 1, a.complex(),
                    [&](Index i, Index) { return a(i, i); });
}

inline Matrix real_part(const Matrix& a) { return Matrix::of(a.rows(), a.cols(), false, a); }

// The real parts, which stay as they are if one is NaN.
inline Matrix sorted(const Matrix& values) {
  Matrix x = real_part(values);
  if (!std::isnan(largest_modulus(x))) std::sort(x.parts().begin(), x.parts().end());
  return x;
}

inline Matrix triangle(const Matrix& a, Part uplo) {
  Matrix result(a.rows(), a.cols(), a.complex());
  for (Index j = 0; j < a.cols(); ++j)
    for (auto [i, end] = rows_in(uplo, a.rows(), j); i < end; ++i) result.set(i, j, a(i, j));
  return result;
}

inline Matrix hermitian_from(const Matrix& a, Part uplo) { return mirrored(a, uplo); }

inline Matrix symmetric_from(const Matrix& a, Part uplo) { return symmetrised(a, uplo); }

}  // namespace cuconform::portable
// NOLINTEND(modernize-use-ranges)
