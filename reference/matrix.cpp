#include "reference/matrix.hpp"

#include <algorithm>
#include <stdexcept>

namespace cuconform {
namespace {

template <class Function>
Matrix each_part(Matrix a, Function function) {
  for (double& part : a.parts()) part = function(part);
  return a;
}

}  // namespace

Matrix Matrix::scalar(Scalar value) {
  return of(1, 1, value.imag() != 0, [&](Index, Index) { return value; });
}

Matrix Matrix::column(std::span<const double> values) {
  return of(std::ssize(values), 1, false, [&](Index i, Index) { return values[i]; });
}

Matrix Matrix::identity(Index n) {
  return of(n, n, false, [](Index i, Index j) { return i == j ? 1.0 : 0.0; });
}

bool is_finite(const Matrix& a) {
  return std::ranges::all_of(a.parts(), [](double part) { return std::isfinite(part); });
}

Matrix as_complex(const Matrix& a) { return Matrix::of(a.rows(), a.cols(), true, a); }

Matrix magnitudes(const Matrix& a) {
  if (!a.complex()) return each_part(a, [](double x) { return std::abs(x); });
  return Matrix::of(a.rows(), a.cols(), false, [&](Index i, Index j) {
    return std::abs(a(i, j).real()) + std::abs(a(i, j).imag());
  });
}

double norm_1(const Matrix& a) {
  double norm = 0;
  for (Index j = 0; j < a.cols(); ++j) {
    double sum = 0;
    for (Index i = 0; i < a.rows(); ++i) sum += modulus(a(i, j));
    norm = max_or_nan(norm, sum);
  }
  return norm;
}

double largest_modulus(const Matrix& a) {
  double largest = 0;
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i) largest = max_or_nan(largest, modulus(a(i, j)));
  return largest;
}

Matrix apply(Op op, const Matrix& a) {
  if (op == Op::none) return a;
  return Matrix::of(a.cols(), a.rows(), a.complex(), [&](Index i, Index j) {
    return op == Op::adjoint ? std::conj(a(j, i)) : a(j, i);
  });
}

Matrix submatrix(const Matrix& a, Index row, Index col, Index rows, Index cols) {
  return Matrix::of(rows, cols, a.complex(), [&](Index i, Index j) {
    const bool inside = row + i >= 0 && row + i < a.rows() && col + j >= 0 && col + j < a.cols();
    return inside ? a(row + i, col + j) : 0;
  });
}

Matrix symmetrised(const Matrix& a, Part triangle) {
  return Matrix::of(a.rows(), a.cols(), a.complex(), [&](Index i, Index j) {
    return (i >= j) == (triangle == Part::lower) ? a(i, j) : a(j, i);
  });
}

Matrix flipped(const Matrix& a) {
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return a(a.rows() - 1 - i, a.cols() - 1 - j); });
}

Matrix times(Scalar factor, const Matrix& a) {
  // The zero's sign is as a complex product would have it, since inputs are made with this.
  if (!a.complex())
    return each_part(
        a, [by = factor.real(), zero = factor.imag() * 0](double x) { return by * x - zero; });
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return factor * a(i, j); });
}

double norm_frobenius(const Matrix& a) {
  double largest = 0;
  for (const double part : a.parts()) largest = max_or_nan(largest, std::abs(part));
  if (largest == 0) return 0;
  double sum = 0;
  for (const double part : a.parts()) sum += (part / largest) * (part / largest);
  return largest * std::sqrt(sum);
}

void require_same_shape(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols())
    throw std::logic_error("a check compares matrices of different shapes");
}

Matrix difference(const Matrix& a, const Matrix& b) {
  require_same_shape(a, b);
  return Matrix::of(a.rows(), a.cols(), a.complex() || b.complex(),
                    [&](Index i, Index j) { return a(i, j) - b(i, j); });
}

Matrix mirrored(const Matrix& a, Part triangle) {
  return Matrix::of(a.rows(), a.cols(), a.complex(), [&](Index i, Index j) {
    if (i == j) return Scalar(a(i, i).real());
    return (i > j) == (triangle == Part::lower) ? a(i, j) : std::conj(a(j, i));
  });
}

}  // namespace cuconform
