// A = U diag(s) Vᴴ by QR iteration.
#include "suites/cusolver/svd.hpp"

namespace cuconform {
namespace {

enum class Vectors { all, some, overwrite, none };
const auto job_u = choice_axis<Vectors>("jobu", {"A", "S", "O", "N"});
const auto job_vt = choice_axis<Vectors>("jobvt", {"A", "S", "O", "N"});

void pass_null_unless_written(Case& c, const Operand& vectors, Vectors job) {
  if (c.id()[axis::null_vectors] && job > Vectors::some) c.passes_null_for(vectors);
}

void gesvd(Case& c) {
  const auto [m, n, jobu, jobvt] = c.axes(axis::m, axis::n, job_u, job_vt);
  const bool overwrites = jobu == Vectors::overwrite || jobvt == Vectors::overwrite;
  const auto written = [](Vectors job) { return job <= Vectors::some ? Part::all : Part::none; };
  const auto a = c.in_out("A", c.general(m, n)).scratch(!overwrites);
  if (jobvt == Vectors::overwrite) a.leading(n, n);
  const auto s = c.out("S", n).real().shows_nan();
  const auto u = c.out("U", m, jobu == Vectors::all ? m : n).writes(written(jobu));
  const auto vt = c.out("VT", n, n).writes(written(jobvt));
  const auto info = c.info();

  const char left = job_u.text(static_cast<Index>(jobu))[0];
  const char right = job_vt.text(static_cast<Index>(jobvt))[0];
  if (const Type type = c.type(); is_generic(c)) {
    call_under_either_name(c, GENERIC(Xgesvd), GENERIC(Gesvd),
                           std::tuple(new_params(c), left, right, m, n, type, a, a.ld(),
                                      real_of(type), s, type, u, u.ld(), type, vt, vt.ld(), type),
                           info);
  } else {
    const auto unconverged = c.out("rwork", std::max<Index>(n - 1, 0)).real().scratch();
    const auto work = c.workspace();
    c.call(SOLVER(gesvd_bufferSize), m, n, work.query());
    c.call(SOLVER(gesvd), left, right, m, n, a, a.ld(), s, u, u.ld(), vt, vt.ld(), work,
           work.size(), unconverged, info);
  }
  pass_null_unless_written(c, u, jobu);
  pass_null_unless_written(c, vt, jobvt);
  c.control([=](const Member& i) {
    const Svd svd = lapack_svd(a[i], jobu == Vectors::all, true);
    info[i].store(svd.info);
    s[i].store(svd.s);
    if (jobu != Vectors::none) store_corner((jobu == Vectors::overwrite ? a : u)[i], svd.u);
    if (jobvt != Vectors::none)
      store_corner((jobvt == Vectors::overwrite ? a : vt)[i], apply(Op::adjoint, svd.v));
  });

  SvdResult result{a, s, {}, {}, info};
  if (jobu != Vectors::none) result.u = jobu == Vectors::overwrite ? a : u;
  if (jobvt != Vectors::none)
    result.v = adjoint(jobvt == Vectors::overwrite ? first_rows(a, n) : Expression(vt));
  expect_svd(c, result);
}

const char* not_for_gesvd(const CaseId& id) {
  if (const char* reason =
          objection_to_null_vectors(id, std::max(id[job_u], id[job_vt]) <= Vectors::some))
    return reason;
  return id[job_u] == Vectors::overwrite && id[job_vt] == Vectors::overwrite
             ? "jobu and jobvt cannot both be O, because A cannot hold both U and V"
             : is_wide(id);
}

const Family gesvd_family{
    "gesvd",
    gesvd,
    with_matrix_axes({&axis::m, &axis::n, &job_u, &job_vt, &axis::null_vectors}),
    {{SOLVER(gesvd), Form::single, {}, not_for_gesvd},
     generic(DENSE(Gesvd), {}, not_for_gesvd),
     generic(DENSE(Xgesvd), {}, not_for_gesvd)},
    {"svd"}};

}  // namespace
}  // namespace cuconform
