// The results of numpy.linalg and torch.linalg, for `check --output`. They get the checks and
// limits of the families, on whole factors in the place of LAPACK's packed ones.
#include "harness/commands/check/operation.hpp"
#include "reference/eigenpairs.hpp"
#include "reference/solve_errors.hpp"
#include "suites/cusolver/geev.hpp"

namespace cuconform {
namespace {

using ResultChecks = std::vector<NamedCheck>;

Index order_of_a(const GivenResult& given) { return given.rows("A"); }

Check is_triangular(const Expression& a, Part part) { return equal(a, triangle(a, part)); }

ResultChecks checks_of_eigh(const GivenResult& given) {
  const Index n = order_of_a(given);
  const auto a = hermitian_from(given.input("A"), given.id[axis::uplo]);
  const auto w = given.output("w", n);
  if (!given.has("V"))
    return {{"eigenvalues", near_values(w, eigenvalues(a), limits::eigen, n)},
            {"order", ascending(w)}};
  const auto v = given.output("V", n, n);
  return {{"orthogonality", orthogonal(v, limits::eigen)},
          {"residual", near(scale_columns(v, w) * adjoint(v), a, limits::eigen, n)},
          {"order", ascending(w)}};
}

ResultChecks checks_of_eig(const GivenResult& given) {
  const Index n = order_of_a(given);
  const Limit limit = limits::non_symmetric;
  const auto a = given.input("A");
  const auto w = Expression(as_complex(given.output("w", n).node().constant));
  const auto right = general_eigenvalues(a);
  ResultChecks checks{
      {"eigenvalues",
       near_values(matched(w, right), right, limit, n).relative_to({a, eigenvector_condition(a)})},
      {"trace", has_the_trace_of_the_square(a, w, n)}};
  if (!given.has("V")) return checks;
  const auto v = Expression(as_complex(given.output("V", n, n).node().constant));
  checks.push_back({"residual", has_eigenpairs(a, v, w, limit, n)});
  checks.push_back({"unit-length", near_values(diagonal_of(adjoint(v) * v), ones(n, 1), limit, n)});
  return checks;
}

ResultChecks checks_of_svd(const GivenResult& given) {
  const Index m = given.rows("A");
  const Index n = given.cols("A");
  const Index rank = std::min(m, n);
  const auto a = given.input("A");
  const auto s = given.output("S", rank);
  if (!given.has("U"))
    return {{"singular-values", near_values(s, singular_values(a), limits::svd, std::max(m, n))},
            {"order", descending(s)}};
  const auto u = given.output("U", m, given.has("U", m, m) ? m : rank);
  const auto vh = given.output("Vh", given.has("Vh", n, n) ? n : rank, n);
  return {{"orthogonality-u", orthogonal(u, limits::svd)},
          {"orthogonality-v", orthogonal(adjoint(vh), limits::svd)},
          {"residual",
           near(scale_columns(u, s) * first_rows(vh, rank), a, limits::svd, std::max(m, n))},
          {"order", descending(s)}};
}

ResultChecks checks_of_cholesky(const GivenResult& given) {
  const Index n = order_of_a(given);
  const bool upper = given.has("U") || given.id[axis::uplo] == Part::upper;
  const auto factor = given.output(given.has("U") ? "U" : "L", n, n);
  const auto l = upper ? adjoint(factor) : factor;
  const auto a = hermitian_from(given.input("A"), upper ? Part::upper : Part::lower);
  return {{"triangle", is_triangular(factor, upper ? Part::upper : Part::lower)},
          {"residual", near(l * adjoint(l), a, limits::linear, n)},
          {"diagonal", positive(real_part(diagonal_of(l)))}};
}

ResultChecks checks_of_qr(const GivenResult& given) {
  const Index m = given.rows("A");
  const Index n = given.cols("A");
  const Index inner = given.has("Q", m, m) ? m : std::min(m, n);
  const auto q = given.output("Q", m, inner);
  const auto r = given.output("R", inner, n);
  return {{"triangle", is_triangular(r, Part::upper)},
          {"residual", near(q * r, given.input("A"), limits::linear, m)},
          {"orthogonality", orthogonal(q, limits::linear)}};
}

ResultChecks checks_of_lu(const GivenResult& given) {
  const Index m = given.rows("A");
  const Index n = given.cols("A");
  const Index steps = std::min(m, n);
  const auto a = given.input("A");
  const double largest_multiplier = limits::multiplier(given.type);
  if (given.has("LU")) {
    const auto packed = given.output("LU", m, n);
    const auto pivots = given.output("pivots", steps);
    const auto product = unit_lower_factor(packed) * upper_factor(packed);
    const auto rebuilds = [&](const Expression& from_one) {
      return near(product, swap_rows(a, from_one), limits::linear, n).relative_to({a});
    };
    // PyTorch counts the rows from 1, and SciPy and CuPy from 0.
    return {{"residual", rebuilds(pivots).or_else(rebuilds(pivots + ones(steps, 1)))},
            {"multipliers", at_most(unit_lower_factor(packed), largest_multiplier)}};
  }
  const auto p = given.output("P", m, m);
  const auto l = given.output("L", m, steps);
  const auto u = given.output("U", steps, n);
  return {{"permutation", one_of(p, Expression(Matrix::column({0, 1})))},
          {"permutation", equal(transpose(p) * p, identity(m))},
          {"triangle", equal(l, unit_lower_factor(l))},
          {"triangle", is_triangular(u, Part::upper)},
          {"residual", near(p * (l * u), a, limits::linear, n)},
          {"multipliers", at_most(l, largest_multiplier)}};
}

ResultChecks checks_of_solve(const GivenResult& given) {
  const Index n = order_of_a(given);
  return {
      {"residual", solves_each_column(op(given.id[axis::trans], given.input("A")),
                                      given.output("X", n, given.cols("B")), given.input("B"), n)}};
}

ResultChecks checks_of_inv(const GivenResult& given) {
  const Index n = order_of_a(given);
  return {{"residual", is_inverse(given.output("X", n, n), given.input("A"), n)}};
}

ResultChecks checks_of_lstsq(const GivenResult& given) {
  const Index m = given.rows("A");
  const Index n = given.cols("A");
  const auto a = given.input("A");
  const auto b = given.input("B");
  const auto x = given.output("X", n, given.cols("B"));
  if (m > n)
    return {{"normal-equations",
             near(least_squares_error(a, x, b), 0, limits::linear, m).relative_to({1})}};
  ResultChecks checks{{"residual", solves_each_column(a, x, b, n)}};
  if (m == n) return checks;
  // Of all solutions, the shortest lies in the span of A's rows.
  Matrix rows = apply(Op::adjoint, a.node().constant);
  Matrix tau(m, 1, rows.complex());
  lapack::geqrf(view_of(rows), view_of(tau));
  const auto q = q_factor(Expression(rows), Expression(tau));
  checks.push_back(
      {"least-norm",
       near(x, q * (adjoint(q) * x), limits::linear, n).relative_to({x, condition_of(a)})});
  return checks;
}

const Operations results_of_operations{std::vector<OperationResult>{
    {"eigh", {"A"}, {{"w|eigenvalues", "V|eigenvectors?"}}, checks_of_eigh},
    {"eig", {"A"}, {{"w|eigenvalues", "V|eigenvectors?"}}, checks_of_eig},
    {"svd", {"A"}, {{"U", "S", "Vh|Vt"}, {"S"}}, checks_of_svd},
    {"cholesky", {"A"}, {{"L"}, {"U"}}, checks_of_cholesky},
    {"qr", {"A"}, {{"Q", "R"}}, checks_of_qr},
    {"lu", {"A"}, {{"LU", "pivots|piv"}, {"P", "L", "U"}}, checks_of_lu},
    {"solve", {"A?", "B?"}, {{"X|solution"}}, checks_of_solve},
    {"inv", {"A"}, {{"X|inverse|Ainv"}}, checks_of_inv},
    {"lstsq", {"A", "B"}, {{"X|solution"}}, checks_of_lstsq}}};

}  // namespace
}  // namespace cuconform
