// Givens rotations as BLAS encodes them.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

// Two numbers as a column.
Expression stacked(const Expression& first, const Expression& second);
// rotg's r, z, c and s, as a column. OpenBLAS 0.3.21's own overflows from 1e200.
Expression givens(const Expression& a, const Expression& b);
// The c and s that rotg's z stands for.
Expression rotation_of(const Expression& z);
// The H of rotm's flag and four entries; NaN for a flag that does not exist.
Expression rotm_matrix(const Expression& param);
Matrix rotm_matrix(const Matrix& param);

}  // namespace cuconform
