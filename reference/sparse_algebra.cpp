#include "reference/sparse_algebra.hpp"

#include "reference/orderings.hpp"
#include "reference/portable/orderings.hpp"
#include "reference/portable/rank.hpp"
#include "reference/portable/sparse.hpp"
#include "reference/portable_call.hpp"
#include "reference/sparse_solvers.hpp"

namespace cuconform {
namespace {

using Arguments = Expression::Values;

Expression scalar_argument(Scalar value) { return Expression(Matrix::scalar(value)); }
Matrix as_count(Index count) { return Matrix::scalar(static_cast<double>(count)); }
Index index_of(const Matrix& scalar) { return scalar.integer(); }

}  // namespace

Expression unpack_csr(const Expression& values, const Expression& row_starts,
                      const Expression& columns, Index cols, Index base) {
  return PORTABLE(unpack_csr, values, row_starts, columns, cols, base);
}

Expression unpack_pattern(const Expression& row_starts, const Expression& columns, Index cols,
                          Index base) {
  return PORTABLE(unpack_pattern, row_starts, columns, cols, base);
}

Expression stored_entries(const Expression& row_starts) {
  return PORTABLE(stored_entries, row_starts);
}

Expression gathered(const Expression& a, const Expression& rows, const Expression& cols) {
  return PORTABLE(gathered, a, rows, cols);
}

Expression first_indices(Index count) { return PORTABLE(first_indices, count); }

Expression missing_indices(const Expression& order) { return PORTABLE(missing_indices, order); }

Expression bandwidth(const Expression& pattern) { return PORTABLE(bandwidth, pattern); }

Expression cholesky_fill(const Expression& pattern) { return PORTABLE(cholesky_fill, pattern); }

Expression out_of_turn(const Expression& pattern) { return PORTABLE(out_of_turn, pattern); }

Expression diagonal_entries(const Expression& pattern) {
  return PORTABLE(diagonal_entries, pattern);
}

Expression column_rank(const Expression& a, double tolerance) {
  return PORTABLE(column_rank, a, tolerance);
}

Expression structural_rank(const Expression& pattern) {
  return {"structural_rank", {pattern}, [](Arguments v) {
            const Matrix& a = v[0];
            return portable::diagonal_entries(
                portable::gathered(a, maximum_transversal(a), portable::first_indices(a.cols())));
          }};
}

Expression postorder_places(const Expression& pattern) {
  return {"postorder_places", {pattern}, [](Arguments v) { return places_in_postorder(v[0]); }};
}

Expression is_symmetric(const Expression& pattern) {
  return {"is_symmetric", {pattern}, [](Arguments v) {
            const Matrix& a = v[0];
            return as_count(norm_1(difference(a, apply(Op::transpose, a))) == 0 ? 1 : 0);
          }};
}

Expression shifted(const Expression& a, Scalar shift) {
  if (shift == 0.0) return a;
  return {"shifted", {a, scalar_argument(shift)}, [](Arguments v) {
            return minus_shift(v[0], v[1](0));
          }};
}

Expression least_norm_solution(const Expression& a, const Expression& b, Index rank) {
  return {"least_norm_solution", {a, b, rank}, [](Arguments v) {
            return least_norm(v[0], v[1], index_of(v[2])).x;
          }};
}

Expression least_residual(const Expression& a, const Expression& b, Index rank) {
  return {"least_residual", {a, b, rank}, [](Arguments v) {
            return Matrix::scalar(least_norm(v[0], v[1], index_of(v[2])).residual);
          }};
}

Expression inverse_iterate(const Expression& a, Scalar shift, const Expression& start,
                           Index steps) {
  return {"inverse_iterate", {a, scalar_argument(shift), start, steps}, [](Arguments v) {
            return inverse_iteration(v[0], v[1](0), v[2], index_of(v[3])).vector;
          }};
}

Expression nearest_to(const Expression& values, Scalar target) {
  return {"nearest_to", {values, scalar_argument(target)}, [](Arguments v) {
            const auto distance = [&](Index i) { return modulus(v[0](i) - v[1](0)); };
            Index best = 0;
            for (Index i = 1; i < v[0].get().rows(); ++i)
              if (distance(i) < distance(best)) best = i;
            return Matrix::scalar(v[0](best));
          }};
}

Expression count_in_box(const Expression& values, Scalar left_bottom, Scalar right_top) {
  return {"count_in_box",
          {values, scalar_argument(left_bottom), scalar_argument(right_top)},
          [](Arguments v) { return as_count(count_inside(v[0], v[1](0), v[2](0))); }};
}

Expression first_zero_of_lu(const Expression& a) {
  return {"first_zero_of_lu", {a}, [](Arguments v) {
            return as_count(unpivoted_lu(v[0], 0, 1).first_boosted);
          }};
}

Expression boosted(const Expression& a, double zero, double boost) {
  return {"boosted", {a, scalar_argument(zero), scalar_argument(boost)}, [](Arguments v) {
            return unpivoted_lu(v[0], v[1](0).real(), v[2](0).real()).factored;
          }};
}

}  // namespace cuconform
