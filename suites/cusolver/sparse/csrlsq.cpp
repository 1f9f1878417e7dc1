// x = pinv(A) b, by a sparse QR that moves dependent columns to the end.
#include "reference/portable/rank.hpp"
#include "suites/cusolver/sparse/system.hpp"

namespace cuconform {
namespace {

void csrlsqvqr(Case& c) {
  const SparseRecipe recipe = recipe_of(c.id());
  const double tolerance = tolerance_of(c.id());
  const CsrMatrix a = declare_csr(c, recipe);
  const Index m = a.rows;
  const Index n = a.cols;
  const Index rank = n - (is_singular(c.id()) ? std::ssize(recipe.defective_columns()) : 0);
  // Dropping a small column is not the same as dropping a small singular value.
  const bool truncated = rank < n && recipe.defect == Defect::small;
  const auto b = c.in("b", c.vector(m)).on_host();
  const auto x = c.out("x", n).on_host().scratch(truncated).shows_nan();
  const auto found_rank = c.out("rankA", 1).of_type(Type::i32).on_host().if_all_is_well(n);
  const auto p = c.out("p", n).of_type(Type::i32).on_host();
  const auto min_norm = c.out("min_norm", 1).real().on_host().scratch(truncated);

  c.call(SPARSE(csrlsqvqrHost), m, n, a.nnz, a.descriptor, a.values, a.row_starts, a.columns, b,
         tolerance, found_rank, x, p, min_norm);
  c.control([=](const Member& i) {
    const auto columns = portable::independent_columns_first(a.load(i), std::max(tolerance, 0.0));
    const LeastNorm best = least_norm(a.load(i), b[i].load(), columns.rank);
    found_rank[i].store(static_cast<int>(columns.rank));
    p[i].store(columns.order);
    x[i].store(best.x);
    min_norm[i].store(Matrix::scalar(best.residual));
  });

  if (recipe.defect == Defect::none)
    c.assumes(equal(nullity(a.dense, c.type()), 0), "A does not have full rank");
  c.expect("rank", equal(found_rank, rank));
  c.symptom("rank-too-low", {"rank", "permutation", "min-norm"}, at_least(rank, found_rank + 1));
  if (rank == n) {
    // The manual's csrlsqvqr section: at full rank no column moves.
    c.expect("permutation", equal(p, first_indices(n)));
    expect_solution(c, a.dense, x, b);
  } else {
    const auto leading = first_columns(gathered(a.dense, first_indices(m), p), rank);
    c.expect("permutation", equal(missing_indices(p), 0));
    c.expect("permutation", equal(column_rank(leading, std::max(tolerance, 0.0)), rank));
  }
  if (truncated) return;
  x.inexact(recipe.defect == Defect::small ? 1 : 0, "A is ill conditioned");
  if (m == rank && recipe.defect == Defect::small)
    min_norm.inexact(1, "the system has an exact solution, so it is only rounding");
  // A dominant matrix, or what remains of one, is well conditioned, so x itself can be compared.
  if (recipe.entries != Entries::random && recipe.defect != Defect::small && c.id().data().empty())
    c.expect("solution",
             near(x, least_norm_solution(a.dense, b.before(), rank), limits::linear, m));
  c.expect("min-norm", near(min_norm, least_residual(a.dense, b.before(), rank), limits::linear, m)
                           .relative_to({b.before()}));
}

const Family csrlsq_family{
    "csrqr",
    csrlsqvqr,
    {&axis::m, &axis::n, &sparse_axis::pattern, &sparse_axis::base, &axis::scale,
     &sparse_axis::values, &sparse_axis::defect, &sparse_axis::at, &sparse_axis::tol, &axis::plant},
    {{SPARSE(csrlsqvqrHost), Form::single, {}, outside_sparse_systems}}};

}  // namespace
}  // namespace cuconform
