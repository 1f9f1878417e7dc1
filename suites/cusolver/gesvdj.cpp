// A = U diag(s) Vᴴ by Jacobi's method.
#include "suites/family.hpp"

namespace cuconform {
namespace {

const auto economy = choice_axis<bool>("econ", {"no", "yes"});

void gesvdj(Case& c) {
  const auto [m, n, jobz, econ] = c.axes(axis::m, axis::n, axis::jobz, economy);
  const Index rank = std::min(m, n);
  const auto a = c.in_out("A", c.general(m, n)).scratch();
  const auto s = c.out("S", rank).real();
  // The manual does not free U and V when no vectors are asked for, so they are always there.
  const auto u = c.out("U", m, econ ? rank : m).scratch(jobz == Job::values);
  const auto v = c.out("V", n, econ ? rank : n).scratch(jobz == Job::values);
  const auto info = c.info();

  const auto params =
      c.create(FUNCTION(cusolverDnCreateGesvdjInfo), FUNCTION(cusolverDnDestroyGesvdjInfo));
  const auto work = c.workspace();
  if (c.batched()) {
    c.call(SOLVER(gesvdjBatched_bufferSize), jobz, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(),
           work.query(), params, c.batch());
    c.call(SOLVER(gesvdjBatched), jobz, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(), work, work.size(),
           info, params, c.batch());
  } else {
    c.call(SOLVER(gesvdj_bufferSize), jobz, econ, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(),
           work.query(), params);
    c.call(SOLVER(gesvdj), jobz, econ, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(), work, work.size(),
           info, params);
  }
  c.control([=](const Member& i) {
    info[i].store(lapack::gesvd(jobz == Job::vectors, a[i], s[i], u[i], v[i]));
  });

  const Index size = std::max(m, n);
  c.expect("info", equal(info, 0));
  c.expect("singular-values", near_values(s, singular_values(a.before()), limits::svd, size));
  c.expect("order", descending(s));
  // Like LAPACK, an empty problem leaves the vectors unwritten.
  if (jobz == Job::values || rank == 0) return;
  c.expect("orthogonality-u", orthogonal(u, limits::svd));
  c.expect("orthogonality-v", orthogonal(v, limits::svd));
  c.expect("residual", near(scale_columns(u, s) * adjoint(first_columns(v, rank)), a.before(),
                            limits::svd, size));
}

const char* beyond_32(const CaseId& id) {
  return std::max(id[axis::m], id[axis::n]) > 32 ? "gesvdjBatched takes m and n up to 32" : nullptr;
}

const Family gesvdj_family{
    "gesvdj",
    gesvdj,
    {&axis::m, &axis::n, &axis::jobz, &axis::matrix, &axis::scale, &axis::pad, &axis::offset},
    {{SOLVER(gesvdj), Form::single, {&economy}},
     {SOLVER(gesvdjBatched), Form::batched, {}, beyond_32}},
    {"svd"}};

}  // namespace
}  // namespace cuconform
