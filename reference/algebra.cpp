#include "reference/algebra.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "reference/lapack.hpp"
#include "reference/sparse.hpp"

namespace cuconform {
namespace {

using Values = Expression::Values;

Matrix corner(const Matrix& a, Index rows, Index cols) {
  return submatrix(a, 0, 0, std::clamp<Index>(rows, 0, a.rows()),
                   std::clamp<Index>(cols, 0, a.cols()));
}

Index diagonal_length(const Matrix& a) { return std::min(a.rows(), a.cols()); }

Index columns_eliminated(const Matrix& packed, const Matrix& stop) {
  return stop.integer() > 0 ? stop.integer() - 1 : packed.cols();
}

Matrix small_product(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows(), b.cols(), a.complex());
  const Index height = a.rows() * (a.complex() ? 2 : 1);
  for (Index j = 0; j < b.cols(); ++j)
    for (Index k = 0; k < a.cols(); ++k) {
      const double* x = a.parts().data() + k * height;
      double* sum = c.parts().data() + j * height;
      const Scalar y = b(k, j);
      for (Index i = 0; i < height; ++i) sum[i] += x[i] * y.real();
      for (Index i = 0; i < height && a.complex(); i += 2) {
        sum[i] -= x[i + 1] * y.imag();
        sum[i + 1] += x[i] * y.imag();
      }
    }
  return c;
}

Matrix matrix_product(const Matrix& a, const Matrix& b) {
  if (a.cols() != b.rows()) throw std::logic_error("a check multiplies matrices that do not fit");
  if (a.complex() != b.complex()) return matrix_product(as_complex(a), as_complex(b));
  // OpenBLAS takes one lock for all threads, for which lanes with small members would queue.
  if (std::ssize(a.parts()) * b.cols() <= 4096) return small_product(a, b);
  Matrix c(a.rows(), b.cols(), a.complex());
  // gemm only reads its factors, but a View cannot say so.
  lapack::gemm(Op::none, Op::none, 1, view_of(const_cast<Matrix&>(a)),
               view_of(const_cast<Matrix&>(b)), 0, view_of(c));
  return c;
}

Matrix with_rows_swapped(const Matrix& a, const Matrix& pivots) {
  std::vector<Index> order(a.rows());
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 0; i < pivots.rows(); ++i) {
    const Index other = pivots.integer(i) - 1;
    if (other < i || other >= a.rows())
      return Matrix::of(a.rows(), a.cols(), a.complex(),
                        [](Index, Index) { return std::numeric_limits<double>::quiet_NaN(); });
    std::swap(order[i], order[other]);
  }
  return Matrix::of(a.rows(), a.cols(), a.complex(),
                    [&](Index i, Index j) { return a(order[i], j); });
}

}  // namespace

Expression triangle_option(Part uplo) {
  return Expression(Matrix::scalar(static_cast<int>(uplo)), name_of(uplo));
}

Expression operator*(const Expression& a, const Expression& b) {
  return {"product", {a, b}, [](Values v) { return matrix_product(v[0], v[1]); }};
}

Expression operator+(const Expression& a, const Expression& b) {
  return {"sum", {a, b}, [](Values v) {
            const Matrix& x = v[0];
            const Matrix& y = v[1];
            if (x.complex() != y.complex() || x.rows() != y.rows())
              return Matrix::of(x.rows(), x.cols(), x.complex() || y.complex(),
                                [&](Index i, Index j) { return x(i, j) + y(i, j); });
            Matrix sum = x;
            std::ranges::transform(x.parts(), y.parts(), sum.parts().begin(), std::plus());
            return sum;
          }};
}

Expression times(const Expression& scalar, const Expression& a) {
  return {"times", {scalar, a}, [](Values v) { return times(v[0](0), v[1].get()); }};
}

Expression adjoint(const Expression& a) {
  return {"adjoint", {a}, [](Values v) { return apply(Op::adjoint, v[0].get()); }};
}

Expression transpose(const Expression& a) {
  return {"transpose", {a}, [](Values v) { return apply(Op::transpose, v[0].get()); }};
}

Expression op(Op operation, const Expression& a) {
  if (operation == Op::none) return a;
  return operation == Op::adjoint ? adjoint(a) : transpose(a);
}

Expression scale_columns(const Expression& a, const Expression& d) {
  return {"scale_columns", {a, d}, [](Values v) {
            const Matrix& x = v[0];
            const Matrix& factors = v[1];
            return Matrix::of(x.rows(), factors.rows(), x.complex() || factors.complex(),
                              [&](Index i, Index j) { return x(i, j) * factors(j); });
          }};
}

Expression identity(Index n) {
  return {"identity", {n}, [](Values v) { return Matrix::identity(v[0].get().integer()); }};
}

Expression number(double value) { return Expression(Matrix::scalar(value)); }

Expression first_columns(const Expression& a, const Expression& count) {
  return {"first_columns", {a, count}, [](Values v) {
            return corner(v[0], v[0].get().rows(), v[1].get().integer());
          }};
}

Expression first_rows(const Expression& a, const Expression& count) {
  return {"first_rows", {a, count}, [](Values v) {
            return corner(v[0], v[1].get().integer(), v[0].get().cols());
          }};
}

Expression submatrix(const Expression& a, Index row, Index col, Index rows, Index cols) {
  return {"submatrix", {a, row, col, rows, cols}, [](Values v) {
            const auto at = [&](std::size_t i) { return v[i].get().integer(); };
            return submatrix(v[0].get(), at(1), at(2), at(3), at(4));
          }};
}

Expression flipped(const Expression& a) {
  return {"flipped", {a}, [](Values v) { return flipped(v[0].get()); }};
}

Expression diagonal_matrix(const Expression& d, Index n, Index above) {
  return {"diagonal_matrix", {d, n, above}, [](Values v) {
            const Index order = v[1].get().integer();
            return Matrix::of(order, order, v[0].get().complex(), [&](Index i, Index j) {
              return j - i == v[2].get().integer() ? v[0](i) : 0;
            });
          }};
}

Expression all_finite(const Expression& a) {
  return {"all_finite", {a}, [](Values v) { return Matrix::scalar(is_finite(v[0]) ? 1 : 0); }};
}

Expression diagonal_of(const Expression& a) {
  return {"diagonal_of", {a}, [](Values v) {
            const Matrix& x = v[0];
            return Matrix::of(diagonal_length(x), 1, x.complex(),
                              [&](Index i, Index) { return x(i, i); });
          }};
}

Expression real_part(const Expression& a) {
  return {"real_part", {a}, [](Values v) {
            return Matrix::of(v[0].get().rows(), v[0].get().cols(), false, v[0]);
          }};
}

Expression sorted(const Expression& values) {
  return {"sorted", {real_part(values)}, [](Values v) {
            Matrix x = v[0];
            if (!std::isnan(largest_modulus(x))) std::ranges::sort(x.parts());
            return x;
          }};
}

Expression triangle(const Expression& a, Part uplo) {
  return {"triangle", {a, triangle_option(uplo)}, [](Values v) {
            Matrix x = v[0];
            return view_of(x).load(static_cast<Part>(v[1].get().integer()));
          }};
}

Expression hermitian_from(const Expression& a, Part uplo) {
  return {"hermitian_from", {a, triangle_option(uplo)}, [](Values v) {
            return mirrored(v[0], static_cast<Part>(v[1].get().integer()));
          }};
}

Expression symmetric_from(const Expression& a, Part uplo) {
  return {"symmetric_from", {a, triangle_option(uplo)}, [](Values v) {
            return symmetrised(v[0], static_cast<Part>(v[1].get().integer()));
          }};
}

Expression dense_from_csr(const Expression& values, const Expression& row_starts,
                          const Expression& columns, Index cols) {
  return {"dense_from_csr", {values, row_starts, columns, cols}, [](Values v) {
            return csr_to_dense(v[0], v[1], v[2], v[3].get().integer());
          }};
}

Expression unit_lower_factor(const Expression& packed, const Expression& stop) {
  return {"unit_lower_factor", {packed, stop}, [](Values v) {
            const Matrix& x = v[0];
            const Index done = columns_eliminated(x, v[1]);
            return Matrix::of(x.rows(), diagonal_length(x), x.complex(), [&](Index i, Index j) {
              if (i == j) return Scalar(1);
              return i > j && j < done ? x(i, j) : 0;
            });
          }};
}

Expression upper_factor(const Expression& packed, const Expression& stop) {
  return {"upper_factor", {packed, stop}, [](Values v) {
            const Matrix& x = v[0];
            const Index done = columns_eliminated(x, v[1]);
            return Matrix::of(diagonal_length(x), x.cols(), x.complex(),
                              [&](Index i, Index j) { return i <= j || j >= done ? x(i, j) : 0; });
          }};
}

Expression q_factor(const Expression& packed, const Expression& tau) {
  return {"q_factor", {packed, tau}, [](Values v) {
            Matrix q = corner(v[0], v[0].get().rows(), diagonal_length(v[0]));
            // LAPACK skips a reflector whose scalar is zero, where a GPU would spread its NaN.
            for (Index j = 0; j < q.cols(); ++j)
              for (Index i = j + 1; i < q.rows() && j < v[1].get().rows(); ++i)
                if (!std::isfinite(modulus(q(i, j)))) return times(NAN, q);
            Matrix scalars = v[1];
            lapack::orgqr(view_of(q), view_of(scalars));
            return q;
          }};
}

Expression swap_rows(const Expression& a, const Expression& pivots) {
  return {"swap_rows", {a, pivots}, [](Values v) { return with_rows_swapped(v[0], v[1]); }};
}

}  // namespace cuconform
