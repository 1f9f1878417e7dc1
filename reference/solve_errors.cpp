#include "reference/solve_errors.hpp"

#include "reference/algebra.hpp"

namespace cuconform {
namespace {

double largest_in_column(const Matrix& a, Index j) {
  double largest = 0;
  for (Index i = 0; i < a.rows(); ++i) largest = max_or_nan(largest, modulus(a(i, j)));
  return largest;
}

double largest_row_sum(const Matrix& a) { return norm_1(apply(Op::transpose, a)); }

Matrix relative_normal_residual(const Matrix& a, const Matrix& x, const Matrix& b,
                                const Matrix& ax) {
  const Matrix r = difference(b, ax);
  const double by_rows = largest_row_sum(a);
  const double by_columns = norm_1(a);
  // Aᴴr would leave the range for scaled inputs.
  const Matrix unit_a = Matrix::of(a.rows(), a.cols(), a.complex(),
                                   [&](Index i, Index j) { return a(i, j) / by_columns; });
  double worst = 0;
  for (Index j = 0; j < x.cols(); ++j) {
    const double size = largest_in_column(b, j) + by_rows * largest_in_column(x, j);
    for (Index k = 0; k < a.cols(); ++k) {
      Scalar dot = 0;
      for (Index i = 0; i < a.rows(); ++i) dot += std::conj(unit_a(i, k)) * r(i, j);
      if (dot != 0.0) worst = max_or_nan(worst, modulus(dot) / size);
    }
  }
  return Matrix::scalar(worst);
}

}  // namespace

double relative_residual(const Matrix& r, const Matrix& a, const Matrix& x) {
  const double norm = largest_row_sum(a);
  double worst = 0;
  for (Index j = 0; j < x.cols(); ++j)
    if (const double size = largest_in_column(r, j); size != 0)
      worst = max_or_nan(worst, size / (norm * largest_in_column(x, j)));
  return worst;
}

Expression backward_error(const Expression& a, const Expression& x, const Expression& b) {
  return {"backward_error", {a, x, b, a * x}, [](Expression::Values v) {
            return Matrix::scalar(relative_residual(difference(v[2], v[3]), v[0], v[1]));
          }};
}

Expression least_squares_error(const Expression& a, const Expression& x, const Expression& b) {
  return {"least_squares_error", {a, x, b, a * x}, [](Expression::Values v) {
            return relative_normal_residual(v[0], v[1], v[2], v[3]);
          }};
}

Expression over_column_norms(const Expression& a, const Expression& x) {
  return {"over_column_norms", {a, x}, [](Expression::Values v) {
            Matrix result = v[0];
            for (Index j = 0; j < result.cols(); ++j) {
              const double norm = norm_1(submatrix(v[1].get(), 0, j, v[1].get().rows(), 1));
              for (Index i = 0; i < result.rows(); ++i)
                if (result(i, j) != 0.0) result.set(i, j, result(i, j) / norm);
            }
            return result;
          }};
}

// LAPACK has no factor for the order, but stops at 50. Beyond that the growth of the factors and
// the length of the sums show, which together stay below proportional to n.
Check solves_each_column(const Expression& a, const Expression& x, const Expression& b, Index n) {
  Check check = near(over_column_norms(a * x, x), over_column_norms(b, x), limits::linear, 1)
                    .relative_to({a});
  check.growth = std::max(1.0, static_cast<double>(n) / 50);
  return check;
}

Expression column_sums(const Expression& a) {
  return {"column_sums", {a}, [](Expression::Values v) {
            const Matrix& x = v[0];
            return Matrix::of(1, x.cols(), x.complex(), [&](Index, Index j) {
              Scalar sum = 0;
              for (Index i = 0; i < x.rows(); ++i) sum += x(i, j);
              return sum;
            });
          }};
}

Expression is_negative(const Expression& number) {
  return {"is_negative", {number}, [](Expression::Values v) {
            return Matrix::scalar(v[0].get().integer() < 0 ? 1 : 0);
          }};
}

Expression is_not_negative(const Expression& number) {
  return {"is_not_negative", {number}, [](Expression::Values v) {
            return Matrix::scalar(v[0].get().integer() < 0 ? 0 : 1);
          }};
}

}  // namespace cuconform
