#include "suites/cusolver/svd.hpp"

namespace cuconform {
namespace {

// With one side only, A V or Aᴴ U must have orthogonal columns of the lengths s.
Check has_singular_vectors(const Expression& a, const Expression& vectors, const Operand& s,
                           Limit limit, Index size) {
  const auto scale = unit_scale(a);
  const auto unit = times(scale, a);
  const auto lengths = diagonal_matrix(times(scale, s), s.rows());
  const auto image = unit * first_columns(vectors, s.rows());
  return near(adjoint(image) * image, lengths * lengths, limit, size)
      .relative_to({unit, adjoint(unit)});
}

}  // namespace

Svd lapack_svd(const View& a, bool square_u, bool square_v) {
  const Index rank = std::min(a.rows, a.cols);
  const Storage u(a.type, a.rows, square_u ? a.rows : rank);
  const Storage s(real_of(a.type), rank, 1);
  const Storage v(a.type, a.cols, square_v ? a.cols : rank);
  const int info =
      lapack::gesvd(true, Storage(a.type, a.load()).view(), s.view(), u.view(), v.view());
  return {u.view().load(), s.view().load(), v.view().load(), info};
}

void store_corner(const View& view, const Matrix& values) {
  view.store(submatrix(values, 0, 0, view.rows, view.cols));
}

void expect_svd(Case& c, const SvdResult& result) {
  const auto& [a, s, u, v, info, perturbation] = result;
  const Index size = std::max(a.rows(), a.cols());
  const Index rank = s.rows();
  const Limit limit = jacobi_limit(c, limits::svd);
  const auto converged = [&](Check check) {
    if (perturbation)
      check.norms = {norm_of(check.want) +
                     times(number(1 / limit.tolerance(c.type())), *perturbation)};
    return may_stop_early(c) ? std::move(check).if_zero(info) : check;
  };
  const auto exact = singular_values(a.before());
  const bool unsorted = c.id()[axis::unsorted];
  const Expression falling = unsorted ? flipped(sorted(s)) : Expression(s);

  c.expect("info",
           may_stop_early(c) ? equal(info, 0).or_else(equal(info, rank + 1)) : equal(info, 0));
  c.expect(
      "singular-values",
      converged(near_values(falling, exact, jacobi_limit_of_values(c, limits::svd, size), size))
          .implied_if(u && v));
  c.expect("order", descending(falling));
  // Like LAPACK, an empty problem leaves the vectors unwritten.
  if (rank == 0) return;
  if (perturbation) {
    c.expect("perturbation", near(*perturbation, 0, limits::small_perturbation(c.type()), 1)
                                 .relative_to({transpose(exact)}));
    c.symptom("minus-one", {"perturbation"}, equal(*perturbation, -1));
  }
  if (u) c.expect("orthogonality-u", orthogonal(*u, limits::svd));
  if (v) {
    c.expect("orthogonality-v", orthogonal(*v, limits::svd));
    c.symptom("v-is-zero", {"orthogonality-v", "residual"}, at_most(*v, 0));
  }
  if (u && v) {
    const auto rebuilt = scale_columns(*u, s) * adjoint(first_columns(*v, rank));
    c.expect("residual", converged(near(rebuilt, a.before(), limit, size)));
    if (jacobi_tolerance(c) != 0)
      c.expect("residual",
               converged(within_jacobi_tolerance(c, rebuilt, a.before(), limits::svd, size)));
  } else if (u || v) {
    c.expect("residual", has_singular_vectors(u ? adjoint(a.before()) : a.before(),
                                              u.value_or(v.value_or(0)), s, limit, size));
  }
}

}  // namespace cuconform
