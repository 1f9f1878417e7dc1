// The checks that a reproducer calls. Each gives a complaint, which is empty if it holds.
#pragma once

#include <array>
#include <cstdio>
#include <string>

#include "reference/portable/algebra.hpp"
#include "reference/portable/errors.hpp"

namespace cuconform::portable {

// An error is counted in units, and must stay below the threshold, as in LAPACK's own tests.
struct Limit {
  double threshold;
  double unit;
  double least_norm = 0;  // for inputs that underflow
};

inline std::string text(Scalar z, int digits = 16) {
  std::array<char, 64> buffer{};
  if (z.imag() == 0)
    std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, z.real());
  else
    std::snprintf(buffer.data(), buffer.size(), "%.*g%+.*gi", digits, z.real(), digits, z.imag());
  return buffer.data();
}

inline std::string listed(const Matrix& a, const std::string& separator) {
  std::string list;
  for (Index at = 0; at < a.rows() * a.cols(); ++at)
    list += (at == 0 ? "" : separator) + text(a(at));
  return list;
}

inline std::string got_at(const Matrix& a, Error at) {
  if (a.rows() * a.cols() == 1) return "got " + text(a(0));
  return "entry (" + std::to_string(at.row) + "," + std::to_string(at.col) + ") is " +
         text(a(at.row, at.col));
}

inline std::string mismatch(const Matrix& got, const Matrix& want, Error at) {
  if (std::min(got.rows(), got.cols()) == 1 && got.rows() * got.cols() <= 8)
    return "got " + listed(got, ", ") + "; right is " + listed(want, ", ");
  return got_at(got, at) + "; right is " + text(want(at.row, at.col));
}

inline std::string equal(const Matrix& got, const Matrix& want) {
  const Error wrong = unequal_entries(got, want);
  return wrong.size == 0 ? "" : mismatch(got, want, wrong);
}

inline std::string one_of(const Matrix& got, const Matrix& allowed) {
  const Error wrong = entries_not_among(got, allowed);
  return wrong.size == 0 ? "" : got_at(got, wrong) + "; right is " + listed(allowed, " or ");
}

inline std::string at_most(const Matrix& got, double largest) {
  const Error wrong = entries_above(got, largest);
  return wrong.size == 0 ? "" : got_at(got, wrong) + ", above " + text(largest, 3);
}

inline std::string at_least(const Matrix& got, const Matrix& least) {
  const Error wrong = entries_below(got, least);
  return wrong.size == 0 ? "" : got_at(got, wrong) + ", below " + text(least(wrong.row, wrong.col));
}

inline std::string positive(const Matrix& got) {
  const Error wrong = entries_not_positive(got);
  return wrong.size == 0 ? "" : got_at(got, wrong) + ", which is not positive";
}

inline std::string ascending(const Matrix& got) {
  const Error wrong = entries_out_of_order(got, /*rising=*/true);
  if (wrong.size == 0) return "";
  const double before = wrong.row == 0 ? -HUGE_VAL : got(wrong.row - 1).real();
  return got_at(got, wrong) + ", after " + text(before, 17);
}

inline std::string descending(const Matrix& got) {
  const Error wrong = entries_out_of_order(got, /*rising=*/false);
  if (wrong.size == 0) return "";
  const double next = wrong.row + 1 == got.rows() ? 0 : got(wrong.row + 1).real();
  return got_at(got, wrong) + ", before " + text(next, 17);
}

inline std::string within(Limit limit, double ratio, const Matrix& got, const Matrix& want,
                          Error at) {
  if (ratio < limit.threshold) return "";
  return mismatch(got, want, at) + " (error ratio " + text(ratio, 3) + ", limit " +
         text(limit.threshold) + ")";
}

// |got - want| in the 1-norm, relative to the norms of the factors, or else to that of `want`.
inline std::string near(const Matrix& got, const Matrix& want, Limit limit,
                        std::vector<Matrix> factors = {}) {
  if (factors.empty()) factors.push_back(want);
  std::vector<double> divisors;
  divisors.reserve(factors.size() + 1);
  for (const Matrix& factor : factors)
    divisors.push_back(max_or_nan(norm_1(factor), limit.least_norm));
  divisors.push_back(limit.unit);
  const Matrix error = difference(got, want);
  return within(limit, norm_ratio(error, divisors), got, want, largest_entry(error));
}

inline std::string orthogonal(const Matrix& q, Limit limit) {
  limit.unit *= order_factor(q.rows());
  const std::string complaint = near(adjoint(q) * q, identity(q.cols()), limit);
  return complaint.empty() ? "" : "in the inner products of the columns, " + complaint;
}

// Entry by entry. Sums of integers that stay within `exact_up_to` cannot round, and must be exact.
template <class Sum>
std::string near_each(const Matrix& got, Sum sum, Limit limit, double smallest, double exact_up_to,
                      double rounding = 0) {
  bool integers = true;
  const Matrix want = sum([](const Matrix& a) { return a; });
  const Matrix gauge = sum([&](const Matrix& a) {
    integers = integers && holds_only_integers(a);
    return magnitudes(a);
  });
  if (integers && largest_modulus(gauge) <= exact_up_to) return equal(got, want);
  const Error worst = entrywise_error(got, want, gauge, smallest, rounding);
  return within(limit, worst.size / limit.unit, got, want, worst);
}

// Where the manual allows a result in two forms.
inline std::string either(const std::string& first, const std::string& second) {
  return second.empty() ? second : first;
}

}  // namespace cuconform::portable
