// The rank of a matrix, by Gram and Schmidt.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

inline Scalar column_product(const Matrix& a, Index j, const Matrix& b, Index k) {
  Scalar sum = 0;
  for (Index i = 0; i < a.rows(); ++i) sum += std::conj(a(i, j)) * b(i, k);
  return sum;
}

inline double column_length(const Matrix& a, Index j) {
  return std::sqrt(column_product(a, j, a, j).real());
}

inline void add_column(Scalar factor, const Matrix& a, Index j, Matrix& b, Index k) {
  for (Index i = 0; i < a.rows(); ++i) b.set(i, k, b(i, k) + factor * a(i, j));
}

// The columns that lie further than `tolerance` from the span of those before, and then the rest.
struct ColumnOrder {
  Matrix order;
  Index rank;
};

inline ColumnOrder independent_columns_first(Matrix a, double tolerance) {
  std::vector<double> order;
  std::vector<double> dependent;
  for (Index j = 0; j < a.cols(); ++j) {
    const double length = column_length(a, j);
    (length > tolerance ? order : dependent).push_back(static_cast<double>(j));
    for (Index k = j + 1; k < a.cols() && length > tolerance; ++k)
      add_column(-column_product(a, j, a, k) / length / length, a, j, a, k);
  }
  const auto rank = static_cast<Index>(order.size());
  order.insert(order.end(), dependent.begin(), dependent.end());
  return {Matrix::column(order), rank};
}

inline Matrix column_rank(const Matrix& a, double tolerance) {
  return static_cast<double>(independent_columns_first(a, tolerance).rank);
}

}  // namespace cuconform::portable
