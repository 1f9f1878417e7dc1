#include "reference/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/algebra.hpp"

namespace cuconform {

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
  return {Check::Kind::near, got, want, limit, static_cast<double>(std::max<Index>(n, 1)), {want}};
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

// Counts the entries that are not `right`, and has the first of them described.
template <class Right, class Describe>
Score count_wrong(const Matrix& a, Right right, Describe describe) {
  Score result;
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i)
      if (!right(i, j) && ++result.ratio == 1) result.detail = describe(i, j);
  return result;
}

// The largest of `error(i, j)`, NaN above all, with the entry where it is.
template <class Error>
std::tuple<double, Index, Index> worst_entry(const Matrix& a, Error error) {
  std::tuple<double, Index, Index> worst{0, 0, 0};
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i) {
      const double value = error(i, j);
      if (value <= std::get<0>(worst)) continue;
      worst = {value, i, j};
      if (std::isnan(value)) return worst;
    }
  return worst;
}

Score score_equal(const Matrix& got, const Matrix& want) {
  const Matrix error = difference(got, want);
  return count_wrong(
      got, [&](Index i, Index j) { return error(i, j) == 0.0; },
      [&](Index i, Index j) { return mismatch_text(got, want, i, j); });
}

Score score_one_of(const Matrix& got, const Matrix& allowed) {
  const auto values = allowed.parts();
  return count_wrong(
      got, [&](Index i, Index j) { return std::ranges::count(values, got(i, j)) > 0; },
      [&](Index i, Index j) {
        std::string text = entry_text(got, i, j) + ", expected " + scalar_text(values[0]);
        for (const double other : values.subspan(1)) text += " or " + scalar_text(other);
        return text;
      });
}

Score score_at_most(const Matrix& got, double largest) {
  return count_wrong(
      got, [&](Index i, Index j) { return modulus(got(i, j)) <= largest; },
      [&](Index i, Index j) {
        return fmt::format("{}, above {:.3g}", entry_text(got, i, j), largest);
      });
}

Score score_at_least(const Matrix& got, const Matrix& least) {
  return count_wrong(
      got, [&](Index i, Index j) { return got(i, j).real() >= least(i, j).real(); },
      [&](Index i, Index j) { return mismatch_text(got, least, i, j) + " or more"; });
}

Score score_positive(const Matrix& got) {
  return count_wrong(
      got, [&](Index i, Index j) { return got(i, j).real() > 0 && got(i, j).imag() == 0; },
      [&](Index i, Index j) { return entry_text(got, i, j) + ", expected a positive number"; });
}

Score score_ordered(const Matrix& values, bool rising) {
  const auto in_order = [&](Index i, Index) {
    const double value = values(i).real();
    if (rising) return value >= (i == 0 ? -HUGE_VAL : values(i - 1).real());
    return value >= (i + 1 == values.rows() ? 0 : values(i + 1).real());
  };
  return count_wrong(values, in_order,
                     [&](Index i, Index j) { return entry_text(values, i, j) + ", out of order"; });
}

Score score_norm(const Matrix& got, const Matrix& want, std::span<const double> divisors,
                 Limit limit) {
  const Matrix error = difference(got, want);
  Score result{norm_1(error), limit.threshold, false};
  // One division at a time, so that scaled inputs do not overflow the check.
  if (result.ratio != 0)
    for (const double divisor : divisors) result.ratio /= divisor;
  if (!result.passed()) {
    const auto [size, i, j] =
        worst_entry(error, [&](Index r, Index c) { return modulus(error(r, c)); });
    result.detail = mismatch_text(got, want, i, j);
  }
  return result;
}

Score score_each(const Check& check, Type type, Evaluator& evaluate) {
  bool integers = true;
  Evaluator over_magnitudes([&](OperandState leaf) {
    const Matrix& a = evaluate.load(leaf);
    // NaN stands where a routine must not look.
    integers = integers && std::ranges::all_of(a.parts(), [](double x) {
                 return x == std::rint(x) || std::isnan(x);
               });
    return magnitudes(a);
  });
  const Matrix& gauge = over_magnitudes(check.want);
  const Matrix& got = evaluate(check.got);
  const Matrix& want = evaluate(check.want);
  if (integers && largest_modulus(gauge) <= check.largest_exact(type))
    return score_equal(got, want);

  // Below the normal range a rounding error no longer shrinks with the value.
  const double floor = check.underflow_level(type);
  require_same_shape(got, want);
  const auto error_of_any = [&](Index r, Index c) {
    const double storing = check.rounding == 0 ? 0 : check.rounding * (modulus(want(r, c)) + floor);
    return (modulus(got(r, c) - want(r, c)) - storing) / (gauge(r, c).real() + floor);
  };
  const auto error_of_plain = [x = got.parts(), y = want.parts(), size = gauge.parts(), floor,
                               rows = got.rows()](Index r, Index c) {
    const Index at = r + c * rows;
    return std::abs(x[at] - y[at]) / (size[at] + floor);
  };
  const bool plain = check.rounding == 0 && !got.complex() && !want.complex() && !gauge.complex();
  const auto [relative, i, j] =
      plain ? worst_entry(got, error_of_plain) : worst_entry(got, error_of_any);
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
      divisors = {static_cast<double>(got.rows()), check.limit.unit(type)};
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
    return tolerance * static_cast<double>(evaluate(check.got).rows());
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
