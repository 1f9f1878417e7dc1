// A = L Lᴴ, or Uᴴ U.
#include "suites/cusolver/cholesky.hpp"
#include "suites/cusolver/dense.hpp"

namespace cuconform {
namespace {

void potrf(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  const auto a = c.in_out("A", c.definite(n)).reads(uplo).writes(uplo);
  if (c.batched()) other_triangle_is_workspace(a, uplo);  // the manual's remark on potrfBatched
  const auto info = c.info();

  if (c.batched()) {
    c.call(SOLVER(potrfBatched), uplo, n, a, a.ld(), info, c.batch());
  } else if (is_generic(c)) {
    call_under_either_name(c, GENERIC(Xpotrf), GENERIC(Potrf),
                           std::tuple(new_params(c), uplo, n, c.type(), a, a.ld(), c.type()), info);
  } else {
    call_with_work(c, QUERIED(SOLVER, potrf), std::tuple(uplo, n, a, a.ld()), info);
  }
  c.control([=](const Member& i) { info[i].store(lapack::potrf(uplo, a[i])); });

  const auto input = hermitian_from(a.before(), uplo);
  const auto l = op(uplo == Part::lower ? Op::none : Op::adjoint, triangle(a, uplo));
  expect_cholesky(c, input, l, info);
  c.symptom("int-max", {"info"}, equal(info, std::numeric_limits<int>::max()));
}

const Family potrf_family{"potrf",
                          potrf,
                          with_matrix_axes({&axis::n, &axis::uplo}),
                          {{SOLVER(potrf), Form::single},
                           generic(DENSE(Potrf)),
                           generic(DENSE(Xpotrf)),
                           {SOLVER(potrfBatched), Form::batched}},
                          {"cholesky"}};

}  // namespace
}  // namespace cuconform
