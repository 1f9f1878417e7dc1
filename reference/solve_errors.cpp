#include "reference/solve_errors.hpp"

#include "reference/algebra.hpp"
#include "reference/portable/algebra.hpp"
#include "reference/portable/entrywise.hpp"
#include "reference/portable/solve_errors.hpp"
#include "reference/portable_call.hpp"

namespace cuconform {

Expression backward_error(const Expression& a, const Expression& x, const Expression& b) {
  return PORTABLE(backward_error, a, x, b, a * x);
}

Expression least_squares_error(const Expression& a, const Expression& x, const Expression& b) {
  return PORTABLE(least_squares_error, a, x, b, a * x);
}

Expression over_column_norms(const Expression& a, const Expression& x) {
  return PORTABLE(over_column_norms, a, x);
}

// LAPACK has no factor for the order, but stops at 50. Beyond that the growth of the factors and
// the length of the sums show, which together stay below proportional to n.
Check solves_each_column(const Expression& a, const Expression& x, const Expression& b, Index n) {
  Check check = near(over_column_norms(a * x, x), over_column_norms(b, x), limits::linear, 1)
                    .relative_to({a});
  check.growth = std::max(1.0, static_cast<double>(n) / 50);
  return check;
}

Expression column_sums(const Expression& a) { return PORTABLE(column_sums, a); }

Expression is_negative(const Expression& number) { return PORTABLE(is_negative, number); }

Expression is_not_negative(const Expression& number) { return PORTABLE(is_not_negative, number); }

}  // namespace cuconform
