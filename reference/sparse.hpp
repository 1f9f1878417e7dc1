#pragma once

#include <functional>

#include "reference/matrix.hpp"
#include "reference/random.hpp"

namespace cuconform {

// Every pattern holds the diagonal.
enum class Pattern { scattered, diagonal, tridiagonal, arrow, dense };

// The index arrays of compressed sparse rows, counting from `base`.
struct CsrPattern {
  Matrix row_starts;
  Matrix columns;

  CsrPattern(Pattern pattern, Index rows, Index cols, Index base, Random random);
  // Wherever one of these matrices is not zero.
  CsrPattern(std::span<const Matrix> dense, Index base);
  Index entries() const { return columns.rows(); }
  // Random values whose diagonal dominates its column: full rank, and well conditioned.
  Matrix dominant_values(Type type, Random& random) const;
  Matrix values_of(const Matrix& dense) const;

 private:
  CsrPattern(Index rows, Index cols, Index base, const std::function<bool(Index, Index)>& holds);
};

Matrix csr_to_dense(const Matrix& values, const Matrix& row_starts, const Matrix& columns,
                    Index cols);

}  // namespace cuconform
