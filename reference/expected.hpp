// Results that are unique, or nearly so, worked out in double precision.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

Expression eigenvalues(const Expression& hermitian);
// Complex, in no order.
Expression general_eigenvalues(const Expression& a);
Expression singular_values(const Expression& a);

Expression inverse_of(const Expression& a);
Expression norm_of(const Expression& a);
// In the 2-norm, over the `count` largest singular values if that is given; at most 2¹⁰⁰.
Expression condition_of(const Expression& a, Index count = -1);
// 1 if that is above `most`, and else 0.
Expression exceeds(const Expression& value, double most);
// A power of two that brings A's norm near 1, so that a check may square A.
Expression unit_scale(const Expression& a);

// Every `info` that Cholesky may give at this precision.
Expression cholesky_infos(const Expression& hermitian, Type type);
// With `offset` added to all but 0.
Expression offset_infos(const Expression& infos, Index offset);

Expression lu_info(const Expression& a, const Expression& packed);

struct Conditioning {
  Index nullity;  // how many singular values are lost in the rounding of the type
  double number;  // the largest over the smallest; 1 for an empty matrix
};
Conditioning conditioning_of(const Matrix& a, Type type);
Expression nullity(const Expression& a, Type type);

}  // namespace cuconform
