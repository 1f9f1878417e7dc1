// A = Q R, with Q as Householder reflectors. The batched form is cuBLAS's.
#include "suites/cusolver/dense.hpp"

namespace cuconform {
namespace {

void geqrf(Case& c) {
  const auto [m, n] = c.axes(axis::m, axis::n);
  const auto a = c.in_out("A", c.general(m, n));
  const auto tau = c.out("tau", std::min(m, n));
  const auto info = c.info().shared().on_host(c.batched());

  if (c.batched()) {
    c.call(BLAS(geqrfBatched), m, n, a, a.ld(), tau, info, c.batch());
  } else if (const Type type = c.type(); is_generic(c)) {
    call_under_either_name(c, GENERIC(Xgeqrf), GENERIC(Geqrf),
                           std::tuple(new_params(c), m, n, type, a, a.ld(), type, tau, type), info);
  } else {
    const auto work = c.workspace();
    c.call(SOLVER(geqrf_bufferSize), m, n, a, a.ld(), work.query());
    c.call(SOLVER(geqrf), m, n, a, a.ld(), tau, work, work.size(), info);
  }
  c.control([=](const Member& i) { info[i].store(lapack::geqrf(a[i], tau[i])); });

  idle_reflectors_are_inexact(a, tau);
  const auto q = q_factor(a, tau);
  c.expect("info", equal(info, 0));
  c.expect("residual", near(q * upper_factor(a), a.before(), limits::linear, m));
  c.expect("orthogonality", orthogonal(q, limits::linear));
}

const Family geqrf_family{"geqrf",
                          geqrf,
                          with_matrix_axes({&axis::m, &axis::n}),
                          {{SOLVER(geqrf), Form::single},
                           generic(DENSE(Geqrf)),
                           generic(DENSE(Xgeqrf)),
                           {BLAS(geqrfBatched), Form::batched, {&axis::illegal, &axis::plant}}},
                          {"qr"}};

}  // namespace
}  // namespace cuconform
