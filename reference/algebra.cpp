#include "reference/algebra.hpp"

#include <algorithm>
#include <stdexcept>

#include "reference/entrywise.hpp"
#include "reference/lapack.hpp"
#include "reference/partial_sums.hpp"
#include "reference/portable/algebra.hpp"
#include "reference/portable/entrywise.hpp"
#include "reference/portable/factors.hpp"
#include "reference/portable/partial_sums.hpp"
#include "reference/portable/sparse.hpp"
#include "reference/portable_call.hpp"

namespace cuconform {
namespace {

using Values = Expression::Values;

Matrix matrix_product(const Matrix& a, const Matrix& b) {
  if (a.cols() != b.rows()) throw std::logic_error("a check multiplies matrices that do not fit");
  if (a.complex() != b.complex()) return matrix_product(as_complex(a), as_complex(b));
  // OpenBLAS takes one lock for all threads, for which lanes with small members would queue.
  if (std::ssize(a.parts()) * b.cols() <= 4096) return portable::operator*(a, b);
  Matrix c(a.rows(), b.cols(), a.complex());
  // gemm only reads its factors, but a View cannot say so.
  lapack::gemm(Op::none, Op::none, 1, view_of(const_cast<Matrix&>(a)),
               view_of(const_cast<Matrix&>(b)), 0, view_of(c));
  return c;
}

Matrix q_by_lapack(const Matrix& packed, Matrix tau) {
  Matrix q = submatrix(packed, 0, 0, packed.rows(), std::min(packed.rows(), packed.cols()));
  // LAPACK skips a reflector whose scalar is zero, where a GPU would spread its NaN.
  for (Index j = 0; j < q.cols(); ++j)
    for (Index i = j + 1; i < q.rows() && j < tau.rows(); ++i)
      if (!std::isfinite(modulus(q(i, j)))) return times(NAN, q);
  lapack::orgqr(view_of(q), view_of(tau));
  return q;
}

}  // namespace

Expression operator*(const Expression& a, const Expression& b) {
  return {"product", {a, b}, [](Values v) { return matrix_product(v[0], v[1]); }, Portable::yes};
}

Expression over_partial_sums(const Expression& formula) {
  const Expression::Node& node = formula.node();
  if (node.leaf) return magnitudes(formula);
  if (!node.function) return formula;
  if (node.name == "product")
    return {"partial_sums", node.arguments,
            [](Values v) { return portable::partial_sums_by(matrix_product, v[0], v[1]); },
            Portable::yes};
  std::vector<Expression> arguments;
  std::ranges::transform(node.arguments, std::back_inserter(arguments), over_partial_sums);
  return {node.name, std::move(arguments), node.function, node.portable};
}

Expression operator+(const Expression& a, const Expression& b) {
  return portable_call<&portable::operator+ >("sum", a, b);
}

Expression times(const Expression& scalar, const Expression& a) {
  return {
      "times", {scalar, a}, [](Values v) { return times(v[0].get(), v[1].get()); }, Portable::yes};
}

Expression adjoint(const Expression& a) { return PORTABLE(adjoint, a); }

Expression transpose(const Expression& a) { return PORTABLE(transpose, a); }

Expression op(Op operation, const Expression& a) {
  if (operation == Op::none) return a;
  return operation == Op::adjoint ? adjoint(a) : transpose(a);
}

Expression scale_columns(const Expression& a, const Expression& d) {
  return PORTABLE(scale_columns, a, d);
}

Expression identity(Index n) { return PORTABLE(identity, n); }

Expression number(double value) { return as_argument(value); }

Expression first_columns(const Expression& a, const Expression& count) {
  return PORTABLE(first_columns, a, count);
}

Expression first_rows(const Expression& a, const Expression& count) {
  return PORTABLE(first_rows, a, count);
}

Expression submatrix(const Expression& a, Index row, Index col, Index rows, Index cols) {
  return {"submatrix",
          {a, row, col, rows, cols},
          [](Values v) {
            const auto at = [&](std::size_t i) { return v[i].get().integer(); };
            return submatrix(v[0].get(), at(1), at(2), at(3), at(4));
          },
          Portable::yes};
}

Expression flipped(const Expression& a) {
  return {"flipped", {a}, [](Values v) { return flipped(v[0].get()); }, Portable::yes};
}

Expression diagonal_matrix(const Expression& d, Index n, Index above) {
  return PORTABLE(diagonal_matrix, d, n, above);
}

Expression all_finite(const Expression& a) { return PORTABLE(all_finite, a); }

Expression diagonal_of(const Expression& a) { return PORTABLE(diagonal_of, a); }

Expression real_part(const Expression& a) { return PORTABLE(real_part, a); }

Expression sorted(const Expression& values) { return PORTABLE(sorted, values); }

Expression triangle(const Expression& a, Part uplo) { return PORTABLE(triangle, a, uplo); }

Expression hermitian_from(const Expression& a, Part uplo) {
  return PORTABLE(hermitian_from, a, uplo);
}

Expression symmetric_from(const Expression& a, Part uplo) {
  return PORTABLE(symmetric_from, a, uplo);
}

Expression dense_from_csr(const Expression& values, const Expression& row_starts,
                          const Expression& columns, Index cols) {
  return PORTABLE(dense_from_csr, values, row_starts, columns, cols);
}

Expression unit_lower_factor(const Expression& packed, const Expression& stop) {
  return PORTABLE(unit_lower_factor, packed, stop);
}

Expression upper_factor(const Expression& packed, const Expression& stop) {
  return PORTABLE(upper_factor, packed, stop);
}

Expression q_factor(const Expression& packed, const Expression& tau) {
  return {
      "q_factor", {packed, tau}, [](Values v) { return q_by_lapack(v[0], v[1]); }, Portable::yes};
}

Expression swap_rows(const Expression& a, const Expression& pivots) {
  return PORTABLE(swap_rows, a, pivots);
}

}  // namespace cuconform
