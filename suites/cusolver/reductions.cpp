// Qᴴ A P bidiagonal, and Qᴴ A Q tridiagonal.
#include "suites/cusolver/reflectors.hpp"

namespace cuconform {
namespace {

void gebrd(Case& c) {
  const auto [m, n] = c.axes(axis::m, axis::n);
  const Index above = std::max<Index>(n - 1, 0);
  const auto a = c.in_out("A", c.general(m, n));
  const auto d = c.out("D", n).real();
  const auto e = c.out("E", n).real().leading(above);
  const auto tauq = c.out("TAUQ", n);
  const auto taup = c.out("TAUP", n).leading(above);
  const auto info = c.info();
  const auto work = c.workspace();
  c.call(SOLVER(gebrd_bufferSize), m, n, work.query());
  c.call(SOLVER(gebrd), m, n, a, a.ld(), d, e, tauq, taup, work, work.size(), info);
  c.control(
      [=](const Member& i) { info[i].store(lapack::gebrd(a[i], d[i], e[i], tauq[i], taup[i])); });

  idle_reflectors_are_inexact(a, tauq);
  const auto q = q_factor(a, tauq);
  const auto p = shifted_q(adjoint(a), taup, n);
  const auto b = diagonal_matrix(d, n) + diagonal_matrix(e, n, 1);
  c.expect("info", equal(info, 0));
  c.expect("residual", near(q * b * adjoint(p), a.before(), limits::svd, m));
  c.expect("orthogonality-q", orthogonal(q, limits::svd));
  c.expect("orthogonality-p", orthogonal(p, limits::svd));
  c.expect("diagonal", equal(diagonal_of(a), d));
  c.expect("off-diagonal",
           equal(diagonal_of(submatrix(a, 0, 1, above, above)), first_rows(e, above)));
}

void sytrd(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  const Index above = std::max<Index>(n - 1, 0);
  const auto a = c.in("A", c.hermitian(n)).reads(uplo).writes(uplo);
  const auto d = c.out("D", n).real();
  const auto e = c.out("E", above).real();
  const auto tau = c.out("tau", above);
  const auto info = c.info();
  call_with_work(c, QUERIED(HERMITIAN, trd), std::tuple(uplo, n, a, a.ld(), d, e, tau), info);
  c.control([=](const Member& i) { info[i].store(lapack::hetrd(uplo, a[i], d[i], e[i], tau[i])); });

  const auto q = shifted_q(a, tau, n, uplo);
  const auto t = hermitian_from(diagonal_matrix(d, n) + diagonal_matrix(e, n, 1), Part::upper);
  const Index row = uplo == Part::lower ? 1 : 0;
  c.expect("info", equal(info, 0));
  c.expect("residual",
           near(q * t * adjoint(q), hermitian_from(a.before(), uplo), limits::eigen, n));
  c.expect("orthogonality", orthogonal(q, limits::eigen));
  // No routine reads the imaginary part of a Hermitian matrix's diagonal.
  c.expect("diagonal", equal(real_part(diagonal_of(a)), d));
  c.expect("off-diagonal", equal(diagonal_of(submatrix(a, row, 1 - row, above, above)), e));
}

const Family gebrd_family{"gebrd",
                          gebrd,
                          with_matrix_axes({&axis::m, &axis::n}),
                          {{SOLVER(gebrd), Form::single, {}, is_wide}}};
const Family sytrd_family{
    "sytrd", sytrd, with_matrix_axes({&axis::n, &axis::uplo}), {{HERMITIAN(trd), Form::single}}};

}  // namespace
}  // namespace cuconform
