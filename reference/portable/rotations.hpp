// Givens rotations as BLAS encodes them.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

// Two numbers as a column.
inline Matrix stacked(const Matrix& first, const Matrix& second) {
  return Matrix::of(2, 1, first.complex() || second.complex(),
                    [&](Index i, Index) { return i == 0 ? first(0) : second(0); });
}

// The c and s that rotg's z stands for.
inline Matrix rotation_of(const Matrix& z) {
  const double x = z(0).real();
  if (std::abs(x) < 1) return stacked(std::sqrt(1 - x * x), x);
  const double c = x == 1 ? 0 : 1 / x;
  return stacked(c, std::sqrt(1 - c * c));
}

// The H of rotm's flag and four entries; NaN for a flag that does not exist.
inline Matrix rotm_matrix(const Matrix& param) {
  const Scalar flag = param(0);
  return Matrix::of(2, 2, false, [&](Index i, Index j) -> Scalar {
    const Scalar stored = param(1 + i + 2 * j);
    if (flag == -2.0) return i == j ? 1 : 0;
    if (flag == 0.0) return i == j ? 1 : stored;
    if (flag == 1.0) return i == j ? stored : static_cast<double>(j - i);
    return flag == -1.0 ? stored : NAN;
  });
}

}  // namespace cuconform::portable
