// Compressed sparse rows, to and from dense matrices.
#pragma once

#include <span>

#include "reference/portable/sparse.hpp"

namespace cuconform {

// The index arrays, counting from `base`.
struct CsrPattern {
  Matrix row_starts;
  Matrix columns;

  // Wherever one of these matrices is not zero.
  CsrPattern(std::span<const Matrix> dense, Index base);
  CsrPattern(const Matrix& dense, Index base) : CsrPattern(std::span(&dense, 1), base) {}

  Index entries() const { return columns.rows(); }
  Matrix values_of(const Matrix& dense) const;
};

Matrix inverse_permutation(const Matrix& order);

}  // namespace cuconform
