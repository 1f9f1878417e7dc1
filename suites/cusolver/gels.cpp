// min ‖B − A X‖, by a QR in lower precision and iterative refinement.
#include "suites/cusolver/mixed_precision.hpp"

namespace cuconform {
namespace {

// Only a B in the range of A lets the residual meet the manual's stopping rule.
const auto b_in_range = choice_axis<bool>("rhs", {"any", "solvable"});

// In a fixed order, which BLAS would not keep.
Matrix with_known_solution(const Matrix& a, const Matrix& solution) {
  return Matrix::of(a.rows(), solution.cols(), a.complex(), [&](Index i, Index j) {
    Scalar sum = 0;
    for (Index k = 0; k < a.cols(); ++k) sum += a(i, k) * solution(k, j);
    return sum;
  });
}

void gels(Case& c) {
  const auto [m, n, nrhs, solvable, seed] =
      c.axes(axis::m, axis::n, axis::nrhs, b_in_range, axis::seed);
  const auto a = c.in_out("A", c.general(m, n));
  Values right_sides = c.unscaled(m, nrhs);
  right_sides.replaceable = !solvable;
  const auto b = c.in("B", right_sides);
  if (solvable)
    b.with_values([input = a.input(), request = Request{n, nrhs, Structure::general, c.type()},
                   seed](Type, Index member) {
      Random random(seed, 0, member);
      return with_known_solution(input(member), generate(MatrixClass::random, request, random));
    });
  const auto x = c.out("X", n, nrhs).shows_nan();
  const irs::Solve solve(c);
  const Operand& iter = solve.iter();
  const Operand& info = solve.info();

  const auto work = c.workspace();
  if (solve.expert()) {
    c.call(FUNCTION(cusolverDnIRSXgels_bufferSize), solve.params(), m, n, nrhs, work.query());
    c.call(FUNCTION(cusolverDnIRSXgels), solve.params(), solve.infos(), m, n, nrhs, a, a.ld(), b,
           b.ld(), x, x.ld(), work, work.size(), iter, info);
  } else {
    c.call(MIXED_DOWN_TO(solve.lowest(), gels_bufferSize), m, n, nrhs, a, a.ld(), b, b.ld(), x,
           x.ld(), nullptr, work.query());
    c.call(MIXED_DOWN_TO(solve.lowest(), gels), m, n, nrhs, a, a.ld(), b, b.ld(), x, x.ld(), work,
           work.size(), iter, info);
  }
  solve.expect_report(
      [=, how = solve.how()](const Member& i) { return refined_gels(how, a[i], b[i], x[i]); });

  c.assumes(equal(nullity(a.before(), c.type()), 0), "A does not have full rank");
  // DisableFallback's section promises nothing once refinement has failed.
  c.expect("info",
           solve.how().falls_back ? equal(info, 0) : equal(info, 0).if_zero(is_negative(iter)));
  if (m == n || solvable) {
    const auto error = backward_error(a.before(), x, b.before());
    solve.expect_stopping_rule(error, n, m);
    solve.expect_after_fallback(error, m);
  } else {
    const auto error = least_squares_error(a.before(), x, b.before());
    c.expect("normal-equations", solve.if_converged(solve.within_lapack_limit(error, m)));
    solve.expect_after_fallback(error, m);
  }
  // The section of IRSXgels leaves garbage in A, unless a lower precision led to the solution.
  a.scratch(solve.in_main_precision())
      .unspecified(is_negative(iter), "refinement did not converge");
  if (!solve.in_main_precision())
    c.expect("unchanged", equal(a, a.before()).if_zero(is_negative(iter)));
  solve.promises_nothing_without_fallback({x, info});
}

const char* outside_expert_gels(const CaseId& id) {
  const char* objection = is_wide(id);
  return objection != nullptr ? objection : irs::unsupported_settings(id);
}

const Family gels_family{
    "gels",
    gels,
    with_matrix_axes({&axis::m, &axis::n, &axis::nrhs, &b_in_range}),
    {{MIXED_ALL(gels), Form::single, {}, is_wide},
     {FUNCTION(cusolverDnIRSXgels), Form::single, irs::expert_axes(), outside_expert_gels}}};

}  // namespace
}  // namespace cuconform
