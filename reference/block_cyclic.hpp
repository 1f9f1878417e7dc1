// A matrix whose blocks of columns are dealt out to devices in turn. The devices' parts stand side
// by side in one matrix, and each is a whole number of blocks.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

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
  Index stored_cols() const;
  // Where column j of the window lies among the parts.
  Index stored_column(Index j) const;

  Matrix gather(const Matrix& parts) const;
  // The parts with this part of the window replaced.
  Matrix scatter(Matrix parts, const Matrix& window, Part part = Part::all) const;
};

Expression window_of(const Expression& parts, const BlockCyclic& layout);
// The parts with zero in this part of the window.
Expression around_window(const Expression& parts, const BlockCyclic& layout, Part part);

}  // namespace cuconform
