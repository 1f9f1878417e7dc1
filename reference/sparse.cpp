#include "reference/sparse.hpp"

#include <algorithm>

namespace cuconform {

CsrPattern::CsrPattern(std::span<const Matrix> dense, Index base) {
  std::vector<double> starts{static_cast<double>(base)};
  std::vector<double> indices;
  for (Index i = 0; i < dense[0].rows(); ++i) {
    for (Index j = 0; j < dense[0].cols(); ++j)
      if (std::ranges::any_of(dense, [&](const Matrix& a) { return a(i, j) != 0.0; }))
        indices.push_back(static_cast<double>(j + base));
    starts.push_back(static_cast<double>(std::ssize(indices) + base));
  }
  row_starts = Matrix::column(starts);
  columns = Matrix::column(indices);
}

Matrix CsrPattern::values_of(const Matrix& dense) const {
  Matrix values(entries(), 1, dense.complex());
  portable::for_each_csr_entry(row_starts, columns,
                               [&](Index at, Index i, Index j) { values.set(at, 0, dense(i, j)); });
  return values;
}

Matrix inverse_permutation(const Matrix& order) {
  Matrix inverse(order.rows(), 1);
  for (Index i = 0; i < order.rows(); ++i) inverse.set(order.integer(i), 0, static_cast<double>(i));
  return inverse;
}

}  // namespace cuconform
