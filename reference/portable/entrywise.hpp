// Functions that work entry by entry, or reduce all entries to one.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

template <class Function>
Matrix real_map(const Matrix& a, Function function) {
  return Matrix::of(a.rows(), a.cols(), false,
                    [&](Index i, Index j) { return function(a(i, j).real()); });
}

inline Matrix ones(Index rows, Index cols) {
  return Matrix::of(rows, cols, false, [](Index, Index) { return 1.0; });
}

// Each entry of A fills a block of so many rows and columns.
inline Matrix in_blocks(const Matrix& a, Index rows, Index cols, Index block_rows,
                        Index block_cols) {
  return Matrix::of(rows, cols, a.complex(),
                    [&](Index i, Index j) { return a(i / block_rows, j / block_cols); });
}

// Entry i of the vector goes to column i mod `count`, and all else is zero.
inline Matrix dealt_to_columns(const Matrix& v, Index count) {
  return Matrix::of(v.rows(), count, v.complex(),
                    [&](Index i, Index j) { return i % count == j ? v(i) : 0; });
}

inline Matrix with_unit_diagonal(const Matrix& a) {
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return i == j ? 1 : a(i, j); });
}

inline Matrix each_times(const Matrix& a, const Matrix& b) {
  return Matrix::of(a.rows(), a.cols(), a.complex() || b.complex(),
                    [&](Index i, Index j) { return a(i, j) * b(i, j); });
}

inline Matrix powers(const Matrix& a, double exponent) {
  return real_map(a, [&](double x) { return std::pow(x, exponent); });
}

inline Matrix saturated(const Matrix& a, double lowest, double highest) {
  return real_map(a, [&](double x) { return std::clamp(x, lowest, highest); });
}

inline Matrix relu(const Matrix& a) {
  return real_map(a, [](double x) { return max_or_nan(x, 0); });
}

// cuBLASLt's GELU is the approximation by tanh.
inline constexpr double gelu_cubic = 0.044715;
inline constexpr double gelu_factor = M_SQRT2 * (M_2_SQRTPI / 2);  // NOLINT(*-use-std-numbers)

inline double gelu_tanh(double x) { return std::tanh(gelu_factor * (x + gelu_cubic * x * x * x)); }

inline Matrix gelu(const Matrix& a) {
  return real_map(a, [](double x) { return x * (1 + gelu_tanh(x)) / 2; });
}

inline Matrix gelu_slope(const Matrix& a) {
  return real_map(a, [](double x) {
    const double t = gelu_tanh(x);
    return (1 + t + x * (1 - t * t) * gelu_factor * (1 + 3 * gelu_cubic * x * x)) / 2;
  });
}

inline Matrix largest_of(const Matrix& a) { return largest_modulus(a); }

inline Matrix euclidean_norm(const Matrix& a) { return norm_frobenius(a); }

// If each error were as likely to have the other sign, their sum would be beyond 8 times its norm
// with a chance below 2e^-32 (Hoeffding). Mirrored entries leave 2e^-16 of that.
inline Matrix rounding_bias(const Matrix& got, const Matrix& want) {
  const Matrix error = difference(got, want);
  const Index parts = error.complex() ? 2 : 1;
  double up = 0;
  double outwards = 0;
  double all = 0;
  double squares = 0;
  for (Index at = 0; at < parts * error.rows() * error.cols(); ++at) {
    const double each = error.parts()[at];
    const double wanted = at % parts == 0 ? want(at / parts).real() : want(at / parts).imag();
    // What should be zero is only the reference's own error, and so has no meaningful sign.
    if (4 * std::abs(each) > std::abs(wanted)) continue;
    up += each;
    outwards += wanted < 0 ? -each : each;
    all += std::abs(each);
    squares += each * each;
  }
  const double one_way = std::max(std::abs(up), std::abs(outwards));
  return one_way > 8 * std::sqrt(squares) ? one_way / all : 0;
}

// The rest give 1 for yes, and 0 for no.
inline Matrix non_finite(const Matrix& a) {
  return Matrix::of(a.rows(), a.cols(), false,
                    [&](Index i, Index j) { return is_finite(a(i, j)) ? 0 : 1; });
}

inline Matrix sign_bits(const Matrix& a) {
  Matrix bits = a;
  for (double& part : bits.parts()) part = std::signbit(part) ? 1 : 0;
  return bits;
}

inline Matrix all_finite(const Matrix& a) { return is_finite(a) ? 1 : 0; }

inline Matrix is_negative(const Matrix& number) { return number.integer() < 0 ? 1 : 0; }

inline Matrix is_not_negative(const Matrix& number) { return number.integer() < 0 ? 0 : 1; }

}  // namespace cuconform::portable
