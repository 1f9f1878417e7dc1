// Bunch and Kaufman's L D L^T or U D U^T, packed as LAPACK's sytrf and hetrf leave it.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

// The pivots of the same factors with rows and columns in reverse.
inline Matrix flipped_pivots(const Matrix& pivots) {
  const Index n = pivots.rows();
  return Matrix::of(n, 1, false, [&](Index i, Index) {
    const Index pivot = pivots.integer(n - 1 - i);
    return static_cast<double>(pivot > 0 ? n + 1 - pivot : -(n + 1 + pivot));
  });
}

// Adds L D L^T for the block in columns `first` to `last`.
inline void add_ldl_block(Matrix& a, const Matrix& packed, Index first, Index last,
                          bool hermitian) {
  const auto mirror = [&](Scalar z) { return hermitian ? std::conj(z) : z; };
  const auto l = [&](Index i, Index j) { return i > last ? packed(i, j) : Scalar(i == j ? 1 : 0); };
  for (Index p = first; p <= last; ++p)
    for (Index q = first; q <= last; ++q)
      for (Index j = first; j < a.cols(); ++j) {
        const Scalar right = (p >= q ? packed(p, q) : mirror(packed(q, p))) * mirror(l(j, q));
        for (Index i = first; i < a.rows(); ++i) a.set(i, j, a(i, j) + l(i, p) * right);
      }
}

inline void exchange_rows_and_columns(Matrix& a, Index p, Index q) {
  const auto exchange = [&](Index i, Index j, Index k, Index l) {
    const Scalar kept = a(i, j);
    a.set(i, j, a(k, l));
    a.set(k, l, kept);
  };
  for (Index j = 0; j < a.cols(); ++j) exchange(p, j, q, j);
  for (Index i = 0; i < a.rows(); ++i) exchange(i, p, i, q);
}

inline Matrix lower_ldl_product(const Matrix& packed, const Matrix& pivots, bool hermitian) {
  Matrix a(packed.rows(), packed.cols(), packed.complex());
  for (Index last = a.rows() - 1; last >= 0;) {
    const Index pivot = pivots.integer(last);
    const Index first = pivot < 0 ? last - 1 : last;
    const Index other = std::abs(pivot) - 1;
    if (first < 0 || pivots.integer(first) != pivot || other < last || other >= a.rows())
      return times(NAN, a);
    add_ldl_block(a, packed, first, last, hermitian);
    exchange_rows_and_columns(a, last, other);
    last = first - 1;
  }
  return a;
}

// The matrix that was factored. Pivots that are out of range or out of step give NaN.
inline Matrix ldl_product(const Matrix& packed, const Matrix& pivots, Part uplo, bool hermitian) {
  if (uplo == Part::lower) return lower_ldl_product(packed, pivots, hermitian);
  return flipped(lower_ldl_product(flipped(packed), flipped_pivots(pivots), hermitian));
}

// Each 1x1 block of D that is zero, counting from 1; or else 0.
inline Matrix ldl_infos(const Matrix& packed, const Matrix& pivots) {
  std::vector<double> zeros;
  for (Index i = 0; i < packed.rows(); ++i)
    if (pivots.integer(i) > 0 && packed(i, i) == 0.0) zeros.push_back(static_cast<double>(i + 1));
  return zeros.empty() ? Matrix::scalar(0) : Matrix::column(zeros);
}

}  // namespace cuconform::portable
