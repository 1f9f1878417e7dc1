// The vocabulary of checks. Each is data, and is judged for every member of a batch.
#pragma once

#include <string>

#include "reference/expression.hpp"
#include "reference/limits.hpp"

namespace cuconform {

struct Check {
  enum class Kind {
    equal,
    one_of,
    at_most,
    at_least,
    positive,
    ordered,
    near,
    near_each,
    orthogonal
  };

  Kind kind;
  Expression got;
  Expression want = 0;
  Limit limit{1, 0};  // exact checks count the wrong entries, so their ratio must stay below 1
  double growth = 1;
  std::vector<Expression> norms;
  std::optional<Type> precision;
  std::vector<Expression> only_if_zero;
  double least_norm = 0;  // under which an input has lost digits to underflow
  // For near_each: the relative error of storing the result in a narrower type, and the integers
  // that every type on the way holds, if the precision's own digits do not say.
  double rounding = 0;
  std::optional<double> exact_up_to;
  std::shared_ptr<const Check> alternative;
  bool is_implied = false;
  bool keeps_signs = false;
  bool rounds_to_nearest = false;  // for near_each: its errors are as often up as down

  double underflow_level(Type type) const { return std::max(smallest_normal(type), least_norm); }
  double largest_exact(Type type) const {
    return exact_up_to.value_or(std::ldexp(1.0, format_of(type).digits));
  }
  // Whether it looks at what the calls leave in this operand.
  bool reads_result(std::size_t operand) const;

  // For `near`: divide by the norms of these, and not by that of the wanted value.
  Check relative_to(std::vector<Expression> factors) &&;
  // Judge at this precision, and not at the symbol's own.
  Check in_precision(Type type) &&;
  // Judge only the members whose `info` is 0. Conditions add up.
  Check if_zero(const Expression& info) &&;
  // Where the manual allows a result in either of two forms.
  Check or_else(Check other) &&;
  // The case's other checks bound this error too, so a huge case need not wait for LAPACK.
  Check implied_if(bool condition) &&;
  // No sum is involved, so a zero must have the wanted sign too.
  Check with_signs_if(bool condition = true) &&;
};

Check equal(const Expression& got, const Expression& want);
Check one_of(const Expression& got, const Expression& allowed);
Check at_most(const Expression& got, double largest);
// Entry by entry, in the real part.
Check at_least(const Expression& got, const Expression& least);
// Real, and above zero.
Check positive(const Expression& values);
Check ascending(const Expression& values);
// As singular values are: down to zero at the least.
Check descending(const Expression& values);
// ‖got − want‖₁ / (n ‖want‖₁ unit)
Check near(const Expression& got, const Expression& want, Limit limit, Index n);
// max |got − want| / (n max |want| unit), for vectors.
Check near_values(const Expression& got, const Expression& want, Limit limit, Index n);
// Entry by entry, for sums of products of depth k: the error is measured against the same
// expression over magnitudes. Where all is integer and no partial sum can round, it must be zero.
Check near_each(const Expression& got, const Expression& want, Index k);
// The same where inputs, sums and the result have formats of their own.
Check near_each(const Expression& got, const Expression& want, Index k,
                const Arithmetic& arithmetic);
// An algorithm keeps the residual small on one side only, and the manuals do not say which.
Check is_inverse(const Expression& got, const Expression& a, Index n);
// ‖I − QᴴQ‖₁ / (rows unit)
Check orthogonal(const Expression& q, Limit limit);

struct Score {
  double ratio = 0;
  double limit = 1;
  bool exact = true;   // no rounding was allowed for
  std::string detail;  // only when it failed

  bool passed() const { return ratio < limit; }
};

Score score(const Check& check, Type type, Evaluator& evaluate);

// The error at which the check fails, relative to the size of what it compares; 0 if it allows
// none.
double allowed_error(const Check& check, Type type, Evaluator& evaluate);

}  // namespace cuconform
