// The factors of LU, QR and Cholesky as LAPACK packs them, in economy size, and their `info`.
#pragma once

#include <numeric>

#include "reference/matrix.hpp"

// NOLINTBEGIN(modernize-use-ranges): a reproducer is C++17
namespace cuconform::portable {

// If elimination stopped at column `stop`, counting from 1, all that is left belongs to U.
inline Index columns_eliminated(const Matrix& packed, const Matrix& stop) {
  return stop.integer() > 0 ? stop.integer() - 1 : packed.cols();
}

inline Matrix unit_lower_factor(const Matrix& packed, const Matrix& stop) {
  const Index done = columns_eliminated(packed, stop);
  return Matrix::of(packed.rows(), std::min(packed.rows(), packed.cols()), packed.complex(),
                    [&](Index i, Index j) {
                      if (i == j) return Scalar(1);
                      return i > j && j < done ? packed(i, j) : 0;
                    });
}

inline Matrix upper_factor(const Matrix& packed, const Matrix& stop) {
  const Index done = columns_eliminated(packed, stop);
  return Matrix::of(std::min(packed.rows(), packed.cols()), packed.cols(), packed.complex(),
                    [&](Index i, Index j) { return i <= j || j >= done ? packed(i, j) : 0; });
}

// A pivot that is out of range gives NaN.
inline Matrix swap_rows(const Matrix& a, const Matrix& pivots) {
  std::vector<Index> order(a.rows());
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 0; i < pivots.rows(); ++i) {
    const Index other = pivots.integer(i) - 1;
    if (other < i || other >= a.rows())
      return Matrix::of(a.rows(), a.cols(), a.complex(), [](Index, Index) { return NAN; });
    std::swap(order[i], order[other]);
  }
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return a(order[i], j); });
}

// The first zero on U's diagonal, which a zero column of A must not come before.
inline Matrix lu_info(const Matrix& a, const Matrix& packed) {
  for (Index j = 0; j < std::min(a.rows(), a.cols()); ++j) {
    bool zero_column = true;
    for (Index i = 0; i < a.rows() && zero_column; ++i) zero_column = a(i, j) == 0.0;
    if (zero_column || packed(j, j) == 0.0) return static_cast<double>(j + 1);
  }
  return 0;
}

// The product of as many reflectors I - tau v v^H as `tau` has entries.
inline Matrix q_factor(const Matrix& packed, const Matrix& tau) {
  const Matrix v = unit_lower_factor(packed, 0);
  Matrix q =
      Matrix::of(v.rows(), v.cols(), v.complex(), [](Index i, Index j) { return i == j ? 1 : 0; });
  for (Index k = tau.rows() - 1; k >= 0; --k)
    for (Index j = k; j < q.cols(); ++j) {
      Scalar dot = 0;
      for (Index i = k; i < q.rows(); ++i) dot += std::conj(v(i, k)) * q(i, j);
      for (Index i = k; i < q.rows(); ++i) q.set(i, j, q(i, j) - tau(k) * dot * v(i, k));
    }
  return q;
}

// Of a lower triangular matrix, by substitution.
inline Matrix lower_inverse(const Matrix& l) {
  Matrix x = Matrix::of(l.rows(), l.rows(), l.complex(), Matrix::identity(l.rows()));
  for (Index j = 0; j < l.rows(); ++j)
    for (Index i = j; i < l.rows(); ++i) {
      Scalar rest = x(i, j);
      for (Index k = j; k < i; ++k) rest -= l(i, k) * x(k, j);
      x.set(i, j, rest / l(i, i));
    }
  return x;
}

// Overwrites the lower triangle with L, and gives LAPACK's `info`.
inline Index factor_by_cholesky(Matrix& a) {
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index k = 0; k < j; ++k)
      for (Index i = j; i < a.rows(); ++i) a.set(i, j, a(i, j) - a(i, k) * std::conj(a(j, k)));
    const double root = std::sqrt(a(j, j).real());
    if (!(root > 0)) return j + 1;
    for (Index i = j; i < a.rows(); ++i) a.set(i, j, a(i, j) / root);
  }
  return 0;
}

// Every `info` that Cholesky may give. A leading minor that is within rounding of singular may be
// reported or not; one that is clearly definite, or clearly not, is decided.
inline Matrix cholesky_infos(const Matrix& a, double tolerance,
                             Index (*factor)(Matrix&) = factor_by_cholesky) {
  // One more than the order of the matrix if there is none.
  const auto first_bad_minor = [&](double stretch) {
    Matrix stretched = a;
    for (Index i = 0; i < a.rows(); ++i) stretched.set(i, i, a(i, i) * stretch);
    const Index info = factor(stretched);
    return info == 0 ? a.rows() + 1 : info;
  };
  const double margin = tolerance * static_cast<double>(a.rows());
  const Index first = first_bad_minor(1 - margin);
  const Index last = first > a.rows() ? first : std::max(first, first_bad_minor(1 + margin));
  return Matrix::of(last - first + 1, 1, false, [&](Index i, Index) {
    return static_cast<double>(first + i > a.rows() ? 0 : first + i);
  });
}

}  // namespace cuconform::portable
// NOLINTEND(modernize-use-ranges)
