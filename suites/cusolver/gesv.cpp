// A X = B, by an LU in lower precision and iterative refinement.
#include "suites/cusolver/mixed_precision.hpp"

namespace cuconform {
namespace {

// For an A that was factored in the main precision.
void expect_factors(Case& c, const irs::Solve& solve, const Operand& a,
                    const std::optional<Operand>& pivots) {
  const auto expect = [&](std::string_view name, Check check) {
    if (!solve.direct()) check = std::move(check).if_zero(is_not_negative(solve.iter()));
    c.expect(name, std::move(check));
  };
  const Index n = a.rows();
  const auto lu = unit_lower_factor(a) * upper_factor(a);
  // IRSXgesv gives no pivots, and no order of the rows changes the sums of the columns.
  expect(
      "factors",
      near(column_sums(lu), column_sums(a.before()), limits::linear, n).relative_to({a.before()}));
  expect("singular-info", equal(solve.info(), lu_info(a.before(), a)));
  c.symptom("info-zero", {"singular-info"}, equal(solve.info(), 0));
  if (pivots) expect("pivots", near(lu, swap_rows(a.before(), *pivots), limits::linear, n));
}

// For an A that was not.
void expect_input_kept(Case& c, const irs::Solve& solve, const Operand& a,
                       const std::optional<Operand>& pivots) {
  const Refinement& how = solve.how();
  const auto gave_up = is_negative(solve.iter());
  c.expect("unchanged",
           how.falls_back ? equal(a, a.before()).if_zero(gave_up) : equal(a, a.before()));
  Check solved = equal(solve.info(), 0).if_zero(gave_up);
  // Without refinement the lowest precision's LU is all there is, and info is that one's.
  if (!how.refines) solved = std::move(solved).if_zero(singular_in(a.before(), how.lowest_digits));
  c.expect("info", std::move(solved));
  if (pivots)
    c.expect("pivots", at_most(swap_rows(identity(a.rows()), *pivots), 1).if_zero(gave_up));
}

void gesv(Case& c) {
  const auto [n, nrhs] = c.axes(axis::n, axis::nrhs);
  const auto a = c.in_out("A", c.general(n, n));
  const auto b = c.in("B", c.unscaled(n, nrhs));
  const auto x = c.out("X", n, nrhs).shows_nan();
  const irs::Solve solve(c);
  const Operand& iter = solve.iter();
  const Operand& info = solve.info();

  const auto work = c.workspace();
  std::optional<Operand> pivots;
  if (solve.expert()) {
    c.call(FUNCTION(cusolverDnIRSXgesv_bufferSize), solve.params(), n, nrhs, work.query());
    c.call(FUNCTION(cusolverDnIRSXgesv), solve.params(), solve.infos(), n, nrhs, a, a.ld(), b,
           b.ld(), x, x.ld(), work, work.size(), iter, info);
  } else {
    pivots = c.out("ipiv", n).of_type(Type::i32);
    c.call(MIXED_DOWN_TO(solve.lowest(), gesv_bufferSize), n, nrhs, a, a.ld(), *pivots, b, b.ld(),
           x, x.ld(), nullptr, work.query());
    c.call(MIXED_DOWN_TO(solve.lowest(), gesv), n, nrhs, a, a.ld(), *pivots, b, b.ld(), x, x.ld(),
           work, work.size(), iter, info);
  }
  solve.expect_report([=, how = solve.how()](const Member& i) {
    const Storage unreported(Type::i32, a[i].rows, 1);
    return refined_gesv(how, a[i], pivots ? (*pivots)[i] : unreported.view(), b[i], x[i]);
  });

  // With nothing to solve, nothing need be factored.
  if (n == 0 || nrhs == 0) {
    a.unspecified(1, "there is nothing to solve, so A need not be factored");
    c.expect("info", at_least(info, 0));
    return;
  }
  const auto error = backward_error(a.before(), x, b.before());
  solve.expect_stopping_rule(error, n, 1);
  solve.expect_after_fallback(error, 1);
  solve.promises_nothing_without_fallback({x, info});

  if (solve.direct() || solve.how().falls_back) expect_factors(c, solve, a, pivots);
  if (!solve.direct()) expect_input_kept(c, solve, a, pivots);
}

const Family gesv_family{
    "gesv",
    gesv,
    with_matrix_axes({&axis::n, &axis::nrhs}),
    {{MIXED_ALL(gesv), Form::single},
     {FUNCTION(cusolverDnIRSXgesv), Form::single, irs::expert_axes(), irs::unsupported_settings}}};

}  // namespace
}  // namespace cuconform
