// Givens rotations as BLAS encodes them.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

Expression stacked(const Expression& first, const Expression& second);
// rotg's r, z, c and s, as a column. OpenBLAS 0.3.21's own overflows from 1e200.
Expression givens(const Expression& a, const Expression& b);
Expression rotation_of(const Expression& z);
Expression rotm_matrix(const Expression& param);

}  // namespace cuconform
