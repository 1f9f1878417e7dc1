// How far a result is from what is right, for each kind of check.
#pragma once

#include "reference/matrix.hpp"

// NOLINTBEGIN(modernize-use-ranges): a reproducer is C++17
namespace cuconform::portable {

// A measure of what is wrong, which is 0 if nothing is, and the entry that shows it best.
struct Error {
  double size = 0;
  Index row = 0;
  Index col = 0;
};

// LAPACK's testers divide an error by the order of the matrix. Past 2^14, that would soon let any
// result pass in single precision, and sums in blocks err far less.
inline double order_factor(Index n) { return static_cast<double>(std::clamp<Index>(n, 1, 16384)); }

// Counts the entries that are not `right`, and points to the first of them.
template <class Right>
Error count_wrong(const Matrix& a, Right right) {
  Error wrong;
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i)
      if (!right(i, j) && ++wrong.size == 1) wrong = {1, i, j};
  return wrong;
}

// The largest of `error(i, j)`, NaN above all.
template <class Measure>
Error worst_entry(const Matrix& a, Measure error) {
  Error worst;
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i) {
      const double value = error(i, j);
      if (value <= worst.size) continue;
      worst = {value, i, j};
      if (std::isnan(value)) return worst;
    }
  return worst;
}

inline Error unequal_entries(const Matrix& got, const Matrix& want) {
  const Matrix error = difference(got, want);
  return count_wrong(got, [&](Index i, Index j) { return error(i, j) == 0.0; });
}

inline Error entries_not_among(const Matrix& got, const Matrix& allowed) {
  return count_wrong(got, [&](Index i, Index j) {
    for (Index at = 0; at < allowed.rows() * allowed.cols(); ++at)
      if (allowed(at) == got(i, j)) return true;
    return false;
  });
}

inline Error entries_above(const Matrix& got, double largest) {
  return count_wrong(got, [&](Index i, Index j) { return modulus(got(i, j)) <= largest; });
}

inline Error entries_below(const Matrix& got, const Matrix& least) {
  return count_wrong(got, [&](Index i, Index j) { return got(i, j).real() >= least(i, j).real(); });
}

inline Error entries_not_positive(const Matrix& got) {
  return count_wrong(
      got, [&](Index i, Index j) { return got(i, j).real() > 0 && got(i, j).imag() == 0; });
}

// Falling values are singular values, and so end at zero at the least.
inline Error entries_out_of_order(const Matrix& values, bool rising) {
  return count_wrong(values, [&](Index i, Index) {
    const double value = values(i).real();
    if (rising) return value >= (i == 0 ? -HUGE_VAL : values(i - 1).real());
    return value >= (i + 1 == values.rows() ? 0 : values(i + 1).real());
  });
}

// The 1-norm of `error` over each divisor in turn, so that scaled inputs do not overflow the check.
inline double norm_ratio(const Matrix& error, const std::vector<double>& divisors) {
  double ratio = norm_1(error);
  if (ratio != 0)
    for (const double divisor : divisors) ratio /= divisor;
  return ratio;
}

inline Error largest_entry(const Matrix& a) {
  return worst_entry(a, [&](Index i, Index j) { return modulus(a(i, j)); });
}

// NaN does not count, since it stands where a routine must not look.
inline bool holds_only_integers(const Matrix& a) {
  return std::all_of(a.parts().begin(), a.parts().end(),
                     [](double x) { return x == std::rint(x) || std::isnan(x); });
}

// The usual case of the next function. It divides only where an entry may be the worst so far.
inline Error real_entrywise_error(const Matrix& got, const Matrix& want, const Matrix& gauge,
                                  double floor, double rounding) {
  Error worst;
  for (Index at = 0; at < got.rows() * got.cols(); ++at) {
    const double storing = rounding == 0 ? 0 : rounding * (std::abs(want.parts()[at]) + floor);
    const double error = std::abs(got.parts()[at] - want.parts()[at]) - storing;
    const double size = gauge.parts()[at] + floor;
    if (error < worst.size * size || error / size <= worst.size) continue;
    worst = {error / size, at % got.rows(), at / got.rows()};
    if (std::isnan(worst.size)) break;
  }
  return worst;
}

// Of a sum of products, relative to the `gauge`, which is the same sum over magnitudes. Below the
// `floor` of the normal range, a rounding error no longer shrinks with the value. `rounding` is the
// relative error of storing the result in a narrower type.
inline Error entrywise_error(const Matrix& got, const Matrix& want, const Matrix& gauge,
                             double floor, double rounding) {
  require_same_shape(got, want);
  if (!got.complex() && !want.complex() && !gauge.complex())
    return real_entrywise_error(got, want, gauge, floor, rounding);
  return worst_entry(got, [&](Index i, Index j) {
    const double storing = rounding == 0 ? 0 : rounding * (modulus(want(i, j)) + floor);
    return (modulus(got(i, j) - want(i, j)) - storing) / (gauge(i, j).real() + floor);
  });
}

}  // namespace cuconform::portable
// NOLINTEND(modernize-use-ranges)
