// A = U diag(s) Vᴴ by Jacobi's method, and by way of the polar decomposition.
#include "suites/cusolver/svd.hpp"

namespace cuconform {
namespace {

struct SvdWithV {
  Operand u;
  Operand v;
  SvdResult result;
};

SvdWithV declare_svd_with_v(Case& c) {
  const auto [m, n, jobz, econ] = c.axes(axis::m, axis::n, axis::jobz, axis::economy);
  const Index rank = std::min(m, n);
  const auto a = c.in_out("A", c.general(m, n)).scratch();
  const auto s = c.out("S", rank).real().shows_nan();
  // The manual does not free U and V when no vectors are asked for, so they may be written.
  const auto u = c.out("U", m, econ ? rank : m).scratch(jobz == Job::values);
  const auto v = c.out("V", n, econ ? rank : n).scratch(jobz == Job::values);
  const auto info = c.info();
  c.control([=](const Member& i) {
    info[i].store(lapack::gesvd(jobz == Job::vectors, a[i], s[i], u[i], v[i]));
  });
  if (jobz == Job::values) return {u, v, {a, s, {}, {}, info}};
  return {u, v, {a, s, u, v, info}};
}

void gesvdj(Case& c) {
  const auto [m, n, jobz, econ] = c.axes(axis::m, axis::n, axis::jobz, axis::economy);
  const auto [u, v, result] = declare_svd_with_v(c);
  const Operand& a = result.a;
  const Operand& s = result.s;
  const auto params = JACOBI_OPTIONS(c, Gesvdj, gesvdj);
  const auto work = c.workspace();
  if (c.batched()) {
    c.call(SOLVER(gesvdjBatched_bufferSize), jobz, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(),
           work.query(), params, c.batch());
    c.call(SOLVER(gesvdjBatched), jobz, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(), work, work.size(),
           result.info, params, c.batch());
  } else {
    c.call(SOLVER(gesvdj_bufferSize), jobz, econ, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(),
           work.query(), params);
    c.call(SOLVER(gesvdj), jobz, econ, m, n, a, a.ld(), s, u, u.ld(), v, v.ld(), work, work.size(),
           result.info, params);
  }
  for (const Operand& vectors : {u, v}) offer_null_for(c, vectors);
  expect_svd(c, result);
  expect_sweeps(c, DENSE(XgesvdjGetSweeps), params);
}

// Near a zero singular value it perturbs A a little, and says in h_err_sigma by how much.
void gesvdp(Case& c) {
  const auto [m, n, jobz, econ] = c.axes(axis::m, axis::n, axis::jobz, axis::economy);
  auto [u, v, result] = declare_svd_with_v(c);
  const auto perturbation = c.out("h_err_sigma", 1).of_type(Type::f64).on_host();
  const Type type = c.type();
  call_with_buffers(c, GENERIC(Xgesvdp),
                    std::tuple(new_params(c), jobz, econ, m, n, type, result.a, result.a.ld(),
                               real_of(type), result.s, type, u, u.ld(), type, v, v.ld(), type),
                    result.info, perturbation);
  for (const Operand& vectors : {u, v}) offer_null_for(c, vectors);
  c.control([=](const Member& i) { perturbation[i].store(0); });

  result.perturbation = perturbation;
  expect_svd(c, result);
}

const char* needs_its_vectors(const CaseId& id) {
  return objection_to_null_vectors(id, id[axis::jobz] == Job::vectors);
}

const char* not_for_gesvdj(const CaseId& id) {
  if (const char* reason = needs_its_vectors(id)) return reason;
  return below_the_precision(id);
}

const char* beyond_32(const CaseId& id) {
  return std::max(id[axis::m], id[axis::n]) > 32 ? "gesvdjBatched needs m <= 32 and n <= 32"
                                                 : not_for_gesvdj(id);
}

const Family gesvdj_family{"gesvdj",
                           gesvdj,
                           with_matrix_axes({&axis::m, &axis::n, &axis::jobz, &axis::null_vectors,
                                             &axis::jacobi_tolerance, &axis::sweeps}),
                           {{SOLVER(gesvdj), Form::single, {&axis::economy}, not_for_gesvdj},
                            {SOLVER(gesvdjBatched), Form::batched, {&axis::unsorted}, beyond_32}},
                           {"svd"}};

const Family gesvdp_family{
    "gesvdp",
    gesvdp,
    with_matrix_axes({&axis::m, &axis::n, &axis::economy, &axis::jobz, &axis::null_vectors}),
    {generic(DENSE(Xgesvdp), {}, needs_its_vectors)},
    {"svd"}};

}  // namespace
}  // namespace cuconform
