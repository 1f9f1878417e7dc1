#include "reference/sparse_solvers.hpp"

#include "reference/lapack.hpp"
#include "reference/portable/rank.hpp"
#include "reference/sparse.hpp"

namespace cuconform {
namespace {

using portable::add_column;
using portable::column_length;
using portable::column_product;

Type widest_type_of(const Matrix& a) { return a.complex() ? Type::c64 : Type::f64; }

Matrix by_truncated_svd(const Matrix& a, const Matrix& b, Index rank) {
  const Index n = a.cols();
  const Storage copy(widest_type_of(a), a);
  const Storage left(widest_type_of(a), a.rows(), n);
  const Storage right(widest_type_of(a), n, n);
  Matrix values(n, 1);
  lapack::gesvd(true, copy.view(), view_of(values), left.view(), right.view());
  const Matrix u = left.view().load();
  const Matrix v = right.view().load();
  Matrix x(n, 1, a.complex());
  for (Index j = 0; j < rank; ++j)
    add_column(column_product(u, j, b, 0) / values(j).real(), v, j, x, 0);
  return x;
}

Matrix at_unit_length(Matrix x) {
  const double length = column_length(x, 0);
  for (double& part : x.parts()) part /= length;
  return x;
}

}  // namespace

int solve_or_report(Factorisation method, const Matrix& a, const Matrix& b, double tolerance,
                    const View& x) {
  const Storage factors(x.type, a);
  const Storage pivots(Type::i32, a.cols(), 1);
  const Storage tau(x.type, a.cols(), 1);
  int bad_minor = 0;
  if (method == Factorisation::lu) lapack::getrf(factors.view(), pivots.view());
  if (method == Factorisation::qr) lapack::geqrf(factors.view(), tau.view());
  if (method == Factorisation::cholesky) bad_minor = lapack::potrf(Part::lower, factors.view());
  const Matrix packed = factors.view().load();
  for (int j = 0; j < a.cols(); ++j)
    if (j + 1 == bad_minor || modulus(packed(j, j)) <= std::max(tolerance, 0.0)) return j;

  if (method == Factorisation::lu) {
    x.store(b);
    lapack::getrs(Op::none, factors.view(), pivots.view(), x);
  } else {
    lapack::gels(a, b, x);
  }
  return -1;
}

PivotedLu pivoted_lu(const Matrix& a, Type type) {
  const Index n = a.rows();
  const Storage factors(type, a);
  const Storage pivots(Type::i32, n, 1);
  lapack::getrf(factors.view(), pivots.view());
  PivotedLu lu{portable::first_indices(n), factors.view().load(Part::lower),
               factors.view().load(Part::upper)};
  const Matrix swaps = pivots.view().load();
  for (Index i = 0; i < n; ++i) {
    std::swap(lu.rows.parts()[i], lu.rows.parts()[swaps.integer(i) - 1]);
    lu.l.set(i, i, 0);
  }
  return lu;
}

UnpivotedLu unpivoted_lu(const Matrix& a, double zero, double boost) {
  UnpivotedLu lu{a, a};
  const Index n = a.rows();
  const auto at = [&](Index i, Index j) -> double& { return lu.packed.parts()[i + j * n]; };
  for (Index k = 0; k < n; ++k) {
    if (std::abs(at(k, k)) <= zero) {
      if (lu.first_boosted < 0) lu.first_boosted = k;
      lu.factored.set(k, k, a(k, k) + (boost - at(k, k)));
      at(k, k) = boost;
    }
    for (Index i = k + 1; i < n; ++i) at(i, k) /= at(k, k);
    for (Index j = k + 1; j < n; ++j)
      for (Index i = k + 1; i < n && at(k, j) != 0; ++i) at(i, j) -= at(i, k) * at(k, j);
  }
  return lu;
}

LeastNorm least_norm(const Matrix& a, const Matrix& b, Index rank) {
  Matrix x(a.cols(), 1, a.complex());
  // Unlike the SVD, QR loses nothing to columns of different sizes.
  if (rank == a.cols())
    lapack::gels(a, b, view_of(x));
  else
    x = by_truncated_svd(a, b, rank);
  Matrix rest = b;
  for (Index j = 0; j < a.cols(); ++j) add_column(-x(j), a, j, rest, 0);
  return {x, column_length(rest, 0)};
}

Matrix minus_shift(Matrix a, Scalar shift) {
  for (Index i = 0; i < std::min(a.rows(), a.cols()); ++i) a.set(i, i, a(i, i) - shift);
  return a;
}

Eigenpair inverse_iteration(const Matrix& a, Scalar shift, Matrix x, Index steps) {
  const Storage factors(widest_type_of(a), minus_shift(a, shift));
  const Storage pivots(Type::i32, a.rows(), 1);
  lapack::getrf(factors.view(), pivots.view());
  x = at_unit_length(x);
  for (Index step = 0; step < steps; ++step) {
    const Storage next(widest_type_of(a), x);
    lapack::getrs(Op::none, factors.view(), pivots.view(), next.view());
    x = at_unit_length(next.view().load());
  }
  Scalar quotient = 0;
  for (Index j = 0; j < a.cols(); ++j) quotient += column_product(x, 0, a, j) * x(j);
  return {quotient, x};
}

Index count_inside(const Matrix& values, Scalar left_bottom, Scalar right_top) {
  const auto is_inward = [](Scalar step) { return step.real() > 0 && step.imag() > 0; };
  Index count = 0;
  for (Index i = 0; i < values.rows(); ++i)
    if (is_inward(values(i) - left_bottom) && is_inward(right_top - values(i))) ++count;
  return count;
}

}  // namespace cuconform
