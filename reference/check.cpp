#include "reference/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/algebra.hpp"
#include "reference/portable/errors.hpp"

namespace cuconform {

bool Check::reads_result(std::size_t operand) const {
  const auto reads = [&](const Expression& part) { return part.reads({operand, false}); };
  return reads(got) || reads(want) || std::ranges::any_of(norms, reads) ||
         std::ranges::any_of(only_if_zero, reads) ||
         (alternative && alternative->reads_result(operand));
}

Check Check::relative_to(std::vector<Expression> factors) && {
  norms = std::move(factors);
  return std::move(*this);
}

Check Check::in_precision(Type type) && {
  precision = type;
  return std::move(*this);
}

Check Check::if_zero(const Expression& info) && {
  only_if_zero.push_back(info);
  return std::move(*this);
}

Check Check::or_else(Check other) && {
  alternative = std::make_shared<Check>(std::move(other));
  return std::move(*this);
}

Check Check::implied_if(bool condition) && {
  is_implied = condition;
  return std::move(*this);
}

Check Check::with_signs_if(bool condition) && {
  keeps_signs = condition;
  return std::move(*this);
}

Check equal(const Expression& got, const Expression& want) {
  return {Check::Kind::equal, got, want};
}

Check one_of(const Expression& got, const Expression& allowed) {
  return {Check::Kind::one_of, got, allowed};
}

Check at_most(const Expression& got, double largest) {
  return {Check::Kind::at_most, got, Expression(Matrix::scalar(largest))};
}

Check at_least(const Expression& got, const Expression& least) {
  return {Check::Kind::at_least, got, least};
}

Check positive(const Expression& values) { return {Check::Kind::positive, values}; }
Check ascending(const Expression& values) { return {Check::Kind::ordered, values, 1}; }
Check descending(const Expression& values) { return {Check::Kind::ordered, values, -1}; }

Check near(const Expression& got, const Expression& want, Limit limit, Index n) {
  return {Check::Kind::near, got, want, limit, portable::order_factor(n), {want}};
}

Check near_values(const Expression& got, const Expression& want, Limit limit, Index n) {
  // The 1-norm of a row is its largest entry.
  return near(transpose(got), transpose(want), limit, n);
}

Check near_each(const Expression& got, const Expression& want, Index k) {
  return {Check::Kind::near_each, got, want, limits::product, limits::product_growth(k)};
}

Check near_each(const Expression& got, const Expression& want, Index k,
                const Arithmetic& arithmetic) {
  Check check = near_each(got, want, k).in_precision(arithmetic.compute);
  check.growth = limits::product_growth(k, arithmetic);
  check.exact_up_to = std::ldexp(1.0, arithmetic.exact_digits());
  if (arithmetic.narrows()) {
    check.rounding = ulp_of(arithmetic.output);
    check.least_norm = smallest_normal(arithmetic.output);
  }
  return check;
}

Check is_inverse(const Expression& got, const Expression& a, Index n) {
  const auto is_identity = [&](const Expression& product) {
    return near(product, identity(n), limits::linear, n).relative_to({a, got});
  };
  return is_identity(a * got).or_else(is_identity(got * a));
}

Check orthogonal(const Expression& q, Limit limit) {
  return {Check::Kind::orthogonal, q, adjoint(q) * q, limit};
}

namespace {

std::string scalar_text(Scalar z) {
  return z.imag() == 0 ? fmt::format("{}", z.real()) : fmt::format("{}{:+}i", z.real(), z.imag());
}

std::string entry_text(const Matrix& a, Index i, Index j) {
  if (a.rows() == 1 && a.cols() == 1) return "got " + scalar_text(a(0));
  if (a.rows() == 1 || a.cols() == 1)
    return fmt::format("entry {} is {}", i + j, scalar_text(a(i, j)));
  return fmt::format("entry ({},{}) is {}", i, j, scalar_text(a(i, j)));
}

std::string mismatch_text(const Matrix& got, const Matrix& want, Index i, Index j) {
  return entry_text(got, i, j) + ", expected " + scalar_text(want(i, j));
}

// An exact check's ratio is the number of wrong entries. `describe` gets the first of them.
template <class Describe>
Score exact_score(portable::Error wrong, Describe describe) {
  return {.ratio = wrong.size, .detail = wrong.size == 0 ? "" : describe(wrong.row, wrong.col)};
}

Score score_equal(const Matrix& got, const Matrix& want) {
  return exact_score(portable::unequal_entries(got, want),
                     [&](Index i, Index j) { return mismatch_text(got, want, i, j); });
}

Score score_one_of(const Matrix& got, const Matrix& allowed) {
  return exact_score(portable::entries_not_among(got, allowed), [&](Index i, Index j) {
    std::string text = entry_text(got, i, j) + ", expected " + scalar_text(allowed(0));
    for (Index at = 1; at < allowed.rows(); ++at) text += " or " + scalar_text(allowed(at));
    return text;
  });
}

Score score_at_most(const Matrix& got, double largest) {
  return exact_score(portable::entries_above(got, largest), [&](Index i, Index j) {
    return fmt::format("{}, above {:.3g}", entry_text(got, i, j), largest);
  });
}

Score score_at_least(const Matrix& got, const Matrix& least) {
  return exact_score(portable::entries_below(got, least), [&](Index i, Index j) {
    return mismatch_text(got, least, i, j) + " or more";
  });
}

Score score_positive(const Matrix& got) {
  return exact_score(portable::entries_not_positive(got), [&](Index i, Index j) {
    return entry_text(got, i, j) + ", expected a positive number";
  });
}

Score score_ordered(const Matrix& values, bool rising) {
  return exact_score(portable::entries_out_of_order(values, rising),
                     [&](Index i, Index j) { return entry_text(values, i, j) + ", out of order"; });
}

Score score_norm(const Matrix& got, const Matrix& want, const std::vector<double>& divisors,
                 Limit limit) {
  const Matrix error = difference(got, want);
  Score result{portable::norm_ratio(error, divisors), limit.threshold, false};
  if (!result.passed()) {
    const auto [size, i, j] = portable::largest_entry(error);
    result.detail = mismatch_text(got, want, i, j);
  }
  return result;
}

Score score_each(const Check& check, Type type, Evaluator& evaluate) {
  bool integers = true;
  Evaluator over_magnitudes([&](OperandState leaf) {
    const Matrix& a = evaluate.load(leaf);
    integers = integers && portable::holds_only_integers(a);
    return magnitudes(a);
  });
  const Matrix& gauge = over_magnitudes(check.want);
  const Matrix& got = evaluate(check.got);
  const Matrix& want = evaluate(check.want);
  if (integers && largest_modulus(gauge) <= check.largest_exact(type))
    return score_equal(got, want);

  const auto [relative, i, j] =
      portable::entrywise_error(got, want, gauge, check.underflow_level(type), check.rounding);
  Score result{relative / check.growth / check.limit.unit(type), check.limit.threshold, false};
  if (!result.passed()) result.detail = mismatch_text(got, want, i, j);
  return result;
}

Score score_by_kind(const Check& check, Type type, Evaluator& evaluate) {
  const Matrix& got = evaluate(check.got);
  const Matrix& want = evaluate(check.want);
  std::vector<double> divisors;
  switch (check.kind) {
    case Check::Kind::equal:
      return score_equal(got, want);
    case Check::Kind::one_of:
      return score_one_of(got, want);
    case Check::Kind::at_most:
      return score_at_most(got, want(0).real());
    case Check::Kind::at_least:
      return score_at_least(got, want);
    case Check::Kind::positive:
      return score_positive(got);
    case Check::Kind::ordered:
      return score_ordered(got, want.integer() > 0);
    case Check::Kind::near_each:
      return score_each(check, type, evaluate);
    case Check::Kind::orthogonal:
      divisors = {portable::order_factor(got.rows()), check.limit.unit(type)};
      return score_norm(want, Matrix::identity(got.cols()), divisors, check.limit);
    case Check::Kind::near:
      for (const Expression& factor : check.norms)
        divisors.push_back(max_or_nan(norm_1(evaluate(factor)), check.least_norm));
      divisors.insert(divisors.end(), {check.growth, check.limit.unit(type)});
      return score_norm(got, want, divisors, check.limit);
  }
  throw std::logic_error("unknown kind of check");
}

}  // namespace

double allowed_error(const Check& check, Type type, Evaluator& evaluate) {
  const double tolerance = check.limit.tolerance(check.precision.value_or(type)) * check.growth;
  const Matrix& want = evaluate(check.want);
  if (check.kind == Check::Kind::orthogonal)
    return tolerance * portable::order_factor(evaluate(check.got).rows());
  double looser = 1;  // for cancellation, or an ill-conditioned problem
  if (check.kind == Check::Kind::near) {
    for (const Expression& factor : check.norms) looser *= norm_1(evaluate(factor));
    looser /= norm_1(want);
  } else if (check.kind == Check::Kind::near_each) {
    Evaluator over_magnitudes([&](OperandState leaf) { return magnitudes(evaluate.load(leaf)); });
    looser = largest_modulus(over_magnitudes(check.want)) / largest_modulus(want);
  }
  return tolerance * (std::isnormal(looser) ? looser : 1) + check.rounding;
}

Score score(const Check& check, Type type, Evaluator& evaluate) {
  for (const Expression& condition : check.only_if_zero)
    if (evaluate(condition).integer() != 0) return {};
  Score result = score_by_kind(check, check.precision.value_or(type), evaluate);
  if (!result.passed() && check.alternative)
    if (Score other = score(*check.alternative, type, evaluate); other.passed()) return other;
  return result;
}

}  // namespace cuconform
