// Reproducers ship this file and type.hpp, so both are C++17 and need no library.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "reference/kernels/recipe.hpp"
#include "reference/type.hpp"

// NOLINTBEGIN(modernize-use-ranges)
namespace cuconform {

// A dense column-major matrix in double precision, in which inputs are made and results judged.
class Matrix {
 public:
  Matrix() = default;
  // So that a reproducer's checks can be written with plain numbers.
  Matrix(double scalar) : rows_(1), cols_(1), parts_{scalar} {}
  Matrix(Index rows, Index cols, bool complex = false)
      : rows_(rows), cols_(cols), complex_(complex), parts_(rows * cols * (complex ? 2 : 1)) {}

  // A real matrix keeps only the real part of what `entry(i, j)` gives.
  template <class Entry>
  static Matrix of(Index rows, Index cols, bool complex, const Entry& entry) {
    Matrix result(rows, cols, complex);
    double* part = result.parts_.data();
    for (Index j = 0; j < cols; ++j)
      for (Index i = 0; i < rows; ++i) {
        const Scalar value = entry(i, j);
        *part++ = value.real();
        if (complex) *part++ = value.imag();
      }
    return result;
  }
  static Matrix scalar(Scalar value) {
    Matrix result(value.real());
    result.complex_ = value.imag() != 0;
    if (result.complex_) result.parts_.push_back(value.imag());
    return result;
  }
  static Matrix column(const std::vector<double>& values) {
    return of(static_cast<Index>(values.size()), 1, false,
              [&](Index i, Index) { return values[i]; });
  }
  static Matrix identity(Index n) {
    return of(n, n, false, [](Index i, Index j) { return i == j ? 1.0 : 0.0; });
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  bool complex() const { return complex_; }

  // NOLINTNEXTLINE(readability-const-return-type): so that assigning to this copy does not compile
  const Scalar operator()(Index i, Index j = 0) const {
    const Index at = i + j * rows_;
    return complex_ ? Scalar(parts_[2 * at], parts_[2 * at + 1]) : Scalar(parts_[at]);
  }
  Index integer(Index i = 0) const { return static_cast<Index>((*this)(i).real()); }
  void set(Index i, Index j, Scalar value) {
    const Index at = i + j * rows_;
    parts_[complex_ ? 2 * at : at] = value.real();
    if (complex_) parts_[2 * at + 1] = value.imag();
  }

  // Real and imaginary parts, interleaved.
  std::vector<double>& parts() { return parts_; }
  const std::vector<double>& parts() const { return parts_; }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  bool complex_ = false;
  std::vector<double> parts_;
};

inline Matrix matrix_of(Recipe recipe, Type type, Index member) {
  recipe.complex = is_complex(type);
  return Matrix::of(recipe.rows, recipe.cols, recipe.complex, [&](Index i, Index j) {
    const Number entry = entry_of(recipe, member, i, j);
    return Scalar(entry.re, entry.im);
  });
}

// The larger of the two, or NaN if either is: std::max would lose it.
inline double max_or_nan(double a, double b) { return a >= b || std::isnan(a) ? a : b; }

inline double modulus(Scalar z) {
  if (z.imag() == 0) return std::abs(z.real());
  // hypot is slow, and needed only where the squares leave the range.
  const double square = z.real() * z.real() + z.imag() * z.imag();
  return std::isnormal(square) ? std::sqrt(square) : std::abs(z);
}

inline bool is_finite(Scalar z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

template <class Function>
Matrix each_part(Matrix a, Function function) {
  for (double& part : a.parts()) part = function(part);
  return a;
}

inline bool is_finite(const Matrix& a) {
  return std::all_of(a.parts().begin(), a.parts().end(),
                     [](double part) { return std::isfinite(part); });
}

inline Matrix as_complex(const Matrix& a) { return Matrix::of(a.rows(), a.cols(), true, a); }

// |re| + |im|
inline Matrix magnitudes(const Matrix& a) {
  if (!a.complex()) return each_part(a, [](double x) { return std::abs(x); });
  return Matrix::of(a.rows(), a.cols(), false, [&](Index i, Index j) {
    return std::abs(a(i, j).real()) + std::abs(a(i, j).imag());
  });
}

inline double norm_1(const Matrix& a) {
  double norm = 0;
  for (Index j = 0; j < a.cols(); ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows(); ++i) sum += modulus(a(i, j));
    norm = max_or_nan(norm, sum);
  }
  return norm;
}

inline double largest_modulus(const Matrix& a) {
  double largest = 0;
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i) largest = max_or_nan(largest, modulus(a(i, j)));
  return largest;
}

inline Matrix apply(Op op, const Matrix& a) {
  if (op == Op::none) return a;
  return Matrix::of(a.cols(), a.rows(), a.complex(), [&](Index i, Index j) {
    return op == Op::adjoint ? std::conj(a(j, i)) : a(j, i);
  });
}

// From this row and column on, with zero wherever that is outside `a`.
inline Matrix submatrix(const Matrix& a, Index row, Index col, Index rows, Index cols) {
  return Matrix::of(rows, cols, a.complex(), [&](Index i, Index j) {
    const bool inside = row + i >= 0 && row + i < a.rows() && col + j >= 0 && col + j < a.cols();
    return inside ? a(row + i, col + j) : 0;
  });
}

// Rows and columns both in reverse, which makes an upper triangle a lower one.
inline Matrix flipped(const Matrix& a) {
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return a(a.rows() - 1 - i, a.cols() - 1 - j); });
}

inline Matrix times(Scalar factor, const Matrix& a) {
  // The zero's sign is as a complex product would have it, since inputs are made with this.
  if (!a.complex())
    return each_part(
        a, [by = factor.real(), zero = factor.imag() * 0](double x) { return by * x - zero; });
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return factor * a(i, j); });
}

inline Matrix times(double factor, const Matrix& a) { return times(Scalar(factor), a); }

inline Matrix times(const Matrix& scalar, const Matrix& a) { return times(scalar(0), a); }

// With sums in a fixed order, so that inputs may be made from it.
inline double norm_frobenius(const Matrix& a) {
  double largest = 0;
  for (const double part : a.parts()) largest = max_or_nan(largest, std::abs(part));
  if (largest == 0) return 0;
  double sum = 0;
  for (const double part : a.parts()) sum += (part / largest) * (part / largest);
  return largest * std::sqrt(sum);
}

inline void require_same_shape(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols())
    throw std::logic_error("a check compares matrices of different shapes");
}

inline Matrix difference(const Matrix& a, const Matrix& b) {
  require_same_shape(a, b);
  if (a.complex() == b.complex()) {
    Matrix result = a;
    for (std::size_t at = 0; at < a.parts().size(); ++at) result.parts()[at] -= b.parts()[at];
    return result;
  }
  return Matrix::of(a.rows(), a.cols(), true, [&](Index i, Index j) { return a(i, j) - b(i, j); });
}

// The symmetric matrix that has this triangle of `a`, even if it is complex.
inline Matrix symmetrised(const Matrix& a, Part triangle) {
  Matrix result = a;
  for (Index j = 0; j < a.cols(); ++j) {
    const Index end = triangle == Part::lower ? std::min(j, a.rows()) : a.rows();
    for (Index i = triangle == Part::lower ? 0 : j + 1; i < end; ++i) result.set(i, j, a(j, i));
  }
  return result;
}

// The Hermitian one.
inline Matrix mirrored(const Matrix& a, Part triangle) {
  if (!a.complex() && a.rows() == a.cols()) return symmetrised(a, triangle);
  return Matrix::of(a.rows(), a.cols(), a.complex(), [&](Index i, Index j) {
    if (i == j) return Scalar(a(i, i).real());
    return (i > j) == (triangle == Part::lower) ? a(i, j) : std::conj(a(j, i));
  });
}

}  // namespace cuconform
// NOLINTEND(modernize-use-ranges)
