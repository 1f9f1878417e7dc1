#include "reference/sparse.hpp"

#include <algorithm>

namespace cuconform {
namespace {

bool holds_entry(Pattern pattern, Index i, Index j, Random& random) {
  if (i == j || pattern == Pattern::dense) return true;
  if (pattern == Pattern::tridiagonal) return std::abs(i - j) == 1;
  if (pattern == Pattern::arrow) return i == 0 || j == 0;
  return pattern == Pattern::scattered && random.below(5) == 0;
}

// Calls `visit(position among the values, row, column)`.
template <class Visit>
void for_each_csr_entry(const Matrix& row_starts, const Matrix& columns, Visit visit) {
  const Index base = row_starts.integer(0);
  for (Index i = 0; i + 1 < row_starts.rows(); ++i)
    for (Index at = row_starts.integer(i) - base; at < row_starts.integer(i + 1) - base; ++at)
      visit(at, i, columns.integer(at) - base);
}

}  // namespace

CsrPattern::CsrPattern(Pattern pattern, Index rows, Index cols, Index base, Random random)
    : CsrPattern(rows, cols, base,
                 [&](Index i, Index j) { return holds_entry(pattern, i, j, random); }) {}

CsrPattern::CsrPattern(std::span<const Matrix> dense, Index base)
    : CsrPattern(dense[0].rows(), dense[0].cols(), base, [&](Index i, Index j) {
        return std::ranges::any_of(dense, [&](const Matrix& a) { return a(i, j) != 0.0; });
      }) {}

CsrPattern::CsrPattern(Index rows, Index cols, Index base,
                       const std::function<bool(Index, Index)>& holds) {
  std::vector<double> starts{static_cast<double>(base)};
  std::vector<double> indices;
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < cols; ++j)
      if (holds(i, j)) indices.push_back(static_cast<double>(j + base));
    starts.push_back(static_cast<double>(std::ssize(indices) + base));
  }
  row_starts = Matrix::column(starts);
  columns = Matrix::column(indices);
}

Matrix CsrPattern::dominant_values(Type type, Random& random) const {
  Matrix values(entries(), 1, is_complex(type));
  for (double& part : values.parts()) part = random.uniform();
  const double dominance = 2 * static_cast<double>(row_starts.rows());
  for_each_csr_entry(row_starts, columns, [&](Index at, Index i, Index j) {
    if (i == j) values.set(at, 0, values(at) + dominance);
  });
  return values;
}

Matrix CsrPattern::values_of(const Matrix& dense) const {
  Matrix values(entries(), 1, dense.complex());
  for_each_csr_entry(row_starts, columns,
                     [&](Index at, Index i, Index j) { values.set(at, 0, dense(i, j)); });
  return values;
}

Matrix csr_to_dense(const Matrix& values, const Matrix& row_starts, const Matrix& columns,
                    Index cols) {
  Matrix dense(row_starts.rows() - 1, cols, values.complex());
  for_each_csr_entry(row_starts, columns,
                     [&](Index at, Index i, Index j) { dense.set(i, j, values(at)); });
  return dense;
}

}  // namespace cuconform
