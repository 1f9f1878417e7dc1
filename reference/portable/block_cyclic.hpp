// A matrix whose blocks of columns are dealt out to devices in turn. The devices' parts stand side
// by side in one matrix, and each is a whole number of blocks.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

// A routine works on the window of rows x cols that starts at (row, col) and reaches the last row
// and column of the distributed matrix.
struct BlockCyclic {
  Index devices;
  Index block;
  Index row;
  Index col;
  Index rows;
  Index cols;

  Index stored_rows() const { return row + rows; }
  Index stored_cols() const {
    const Index round = devices * block;
    return (col + cols + round - 1) / round * round;
  }
  // Where column j of the window lies among the parts.
  Index stored_column(Index j) const {
    const Index column = col + j;
    const Index dealt = column / block;
    return dealt % devices * (stored_cols() / devices) + dealt / devices * block + column % block;
  }

  Matrix gather(const Matrix& parts) const {
    return Matrix::of(rows, cols, parts.complex(),
                      [&](Index i, Index j) { return parts(row + i, stored_column(j)); });
  }
  // The parts with this part of the window replaced.
  Matrix scatter(Matrix parts, const Matrix& window, Part part = Part::all) const {
    for (Index j = 0; j < window.cols(); ++j) {
      const Index column = stored_column(j);
      const auto [first, end] = rows_in(part, window.rows(), j);
      for (Index i = first; i < end; ++i) parts.set(row + i, column, window(i, j));
    }
    return parts;
  }
};

inline Matrix window_of(const Matrix& parts, Index devices, Index block, Index row, Index col,
                        Index cols) {
  return BlockCyclic{devices, block, row, col, parts.rows() - row, cols}.gather(parts);
}

// The parts with zero in this part of the window.
inline Matrix around_window(const Matrix& parts, Index devices, Index block, Index row, Index col,
                            Index cols, Part part) {
  const BlockCyclic layout{devices, block, row, col, parts.rows() - row, cols};
  return layout.scatter(parts, Matrix(layout.rows, cols), part);
}

}  // namespace cuconform::portable
