// Compressed sparse rows, and lists of indices, which count from 0.
#pragma once

#include "reference/portable/algebra.hpp"
#include "reference/portable/entrywise.hpp"

// NOLINTBEGIN(modernize-use-ranges): a reproducer is C++17
namespace cuconform::portable {

// Calls `visit(position among the values, row, column)`.
template <class Visit>
void for_each_csr_entry(const Matrix& row_starts, const Matrix& columns, Visit visit) {
  const Index base = row_starts.integer(0);
  for (Index i = 0; i + 1 < row_starts.rows(); ++i)
    for (Index at = row_starts.integer(i) - base; at < row_starts.integer(i + 1) - base; ++at)
      visit(at, i, columns.integer(at) - base);
}

inline Matrix dense_from_csr(const Matrix& values, const Matrix& row_starts, const Matrix& columns,
                             Index cols) {
  Matrix dense(row_starts.rows() - 1, cols, values.complex());
  for_each_csr_entry(row_starts, columns,
                     [&](Index at, Index i, Index j) { dense.set(i, j, values(at)); });
  return dense;
}

// Whether a library's arrays start at `base`, stay in range, and have their columns sorted.
inline bool is_csr(const Matrix& row_starts, const Matrix& columns, Index cols, Index base) {
  bool sound = row_starts.integer(0) == base &&
               row_starts.integer(row_starts.rows() - 1) - base <= columns.rows();
  for (Index i = 1; i < row_starts.rows(); ++i)
    sound = sound && row_starts.integer(i - 1) <= row_starts.integer(i);
  if (!sound) return false;
  Index last = -1;
  for_each_csr_entry(row_starts, columns, [&](Index, Index i, Index j) {
    sound = sound && j >= 0 && j < cols && i * cols + j > last;
    last = i * cols + j;
  });
  return sound;
}

// Of arrays that a library wrote: NaN unless they are sound.
inline Matrix unpack_csr(const Matrix& values, const Matrix& row_starts, const Matrix& columns,
                         Index cols, Index base) {
  if (is_csr(row_starts, columns, cols, base))
    return dense_from_csr(values, row_starts, columns, cols);
  return Matrix::of(row_starts.rows() - 1, cols, values.complex(),
                    [](Index, Index) { return NAN; });
}

// 1 wherever an entry is stored.
inline Matrix unpack_pattern(const Matrix& row_starts, const Matrix& columns, Index cols,
                             Index base) {
  return unpack_csr(ones(columns.rows(), 1), row_starts, columns, cols, base);
}

inline Matrix stored_entries(const Matrix& row_starts) {
  return (row_starts(row_starts.rows() - 1) - row_starts(0)).real();
}

// A(rows, cols). An index that is out of range gives NaN.
inline Matrix gathered(const Matrix& a, const Matrix& rows, const Matrix& cols) {
  return Matrix::of(rows.rows(), cols.rows(), a.complex(), [&](Index r, Index c) {
    const Index i = rows.integer(r);
    const Index j = cols.integer(c);
    const bool inside = i >= 0 && i < a.rows() && j >= 0 && j < a.cols();
    return inside ? a(i, j) : NAN;
  });
}

// 0, 1, ..., count - 1
inline Matrix first_indices(Index count) {
  return Matrix::of(count, 1, false, [](Index i, Index) { return static_cast<double>(i); });
}

// 0 for a permutation.
inline Matrix missing_indices(const Matrix& order) {
  const std::vector<double> indices = real_part(order).parts();
  double missing = 0;
  for (Index i = 0; i < order.rows(); ++i)
    if (std::count(indices.begin(), indices.end(), static_cast<double>(i)) == 0) ++missing;
  return missing;
}

}  // namespace cuconform::portable
// NOLINTEND(modernize-use-ranges)
