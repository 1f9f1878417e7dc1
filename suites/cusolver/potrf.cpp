// A = L Lᴴ, or Uᴴ U.
#include "suites/family.hpp"

namespace cuconform {
namespace {

void potrf(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  // The manual's remark on potrfBatched makes the other triangle its workspace.
  const auto a = c.in_out("A", c.definite(n)).reads(uplo).writes(c.batched() ? Part::all : uplo);
  const auto info = c.info();

  if (c.batched()) {
    c.call(SOLVER(potrfBatched), uplo, n, a, a.ld(), info, c.batch());
  } else {
    const auto work = c.workspace();
    c.call(SOLVER(potrf_bufferSize), uplo, n, a, a.ld(), work.query());
    c.call(SOLVER(potrf), uplo, n, a, a.ld(), work, work.size(), info);
  }
  c.control([=](const Member& i) { info[i].store(lapack::potrf(uplo, a[i])); });

  const auto input = hermitian_from(a.before(), uplo);
  const auto l = op(uplo == Part::lower ? Op::none : Op::adjoint, triangle(a, uplo));
  const auto right_infos = cholesky_infos(input, c.type());
  c.expect("info", one_of(info, right_infos));
  c.expect("residual", near(l * adjoint(l), input, limits::linear, n).if_zero(info));
  c.expect("diagonal", positive(diagonal_of(a)).if_zero(info));
  c.reports_unless(equal(info, 0), "A is not positive definite");
  c.symptom("one-too-high", {"info"}, one_of(info + -1, right_infos));
  c.symptom("int-max", {"info"}, equal(info, std::numeric_limits<int>::max()));
}

const Family potrf_family{
    "potrf",
    potrf,
    {&axis::n, &axis::uplo, &axis::matrix, &axis::scale, &axis::pad, &axis::offset},
    {{SOLVER(potrf), Form::single}, {SOLVER(potrfBatched), Form::batched}},
    {"cholesky"}};

}  // namespace
}  // namespace cuconform
