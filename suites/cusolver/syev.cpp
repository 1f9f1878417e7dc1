// A = V diag(w) Vᴴ, by divide and conquer (syevd, heevd) and by Jacobi's method (syevj, heevj).
#include "suites/family.hpp"

namespace cuconform {
namespace {

struct Eigenproblem {
  Job jobz;
  Part uplo;
  Index n;
  Operand a;
  Operand w;
  Operand info;
};

Eigenproblem declare_eigenproblem(Case& c) {
  const auto [n, jobz, uplo] = c.axes(axis::n, axis::jobz, axis::uplo);
  const auto a = c.in_out("A", c.hermitian(n)).reads(uplo).scratch(jobz == Job::values);
  const auto w = c.out("W", n).real();
  const auto info = c.info();
  // Always with vectors: without them LAPACK takes ssterf, which loses three digits on the star
  // graph of order 130.
  c.control([=](const Member& i) { info[i].store(lapack::heevd(true, uplo, a[i], w[i])); });

  const auto input = hermitian_from(a.before(), uplo);
  c.expect("info", equal(info, 0));
  c.expect("eigenvalues", near_values(w, eigenvalues(input), limits::eigen, n));
  c.expect("order", ascending(w));
  if (jobz == Job::vectors) {
    c.expect("orthogonality", orthogonal(a, limits::eigen));
    c.expect("residual", near(scale_columns(a, w) * adjoint(a), input, limits::eigen, n));
  }
  c.symptom("returns-diagonal", {"eigenvalues", "residual"}, equal(w, sorted(diagonal_of(input))));
  c.symptom("by-rounding", {"order"}, near_values(w, sorted(w), limits::eigen, 1));
  return {jobz, uplo, n, a, w, info};
}

void syevd(Case& c) {
  const auto [jobz, uplo, n, a, w, info] = declare_eigenproblem(c);
  const auto work = c.workspace();
  c.call(HERMITIAN(evd_bufferSize), jobz, uplo, n, a, a.ld(), w, work.query());
  c.call(HERMITIAN(evd), jobz, uplo, n, a, a.ld(), w, work, work.size(), info);
}

void syevj(Case& c) {
  const auto [jobz, uplo, n, a, w, info] = declare_eigenproblem(c);
  const auto params =
      c.create(FUNCTION(cusolverDnCreateSyevjInfo), FUNCTION(cusolverDnDestroySyevjInfo));
  const auto work = c.workspace();
  if (c.batched()) {
    c.call(HERMITIAN(evjBatched_bufferSize), jobz, uplo, n, a, a.ld(), w, work.query(), params,
           c.batch());
    c.call(HERMITIAN(evjBatched), jobz, uplo, n, a, a.ld(), w, work, work.size(), info, params,
           c.batch());
  } else {
    c.call(HERMITIAN(evj_bufferSize), jobz, uplo, n, a, a.ld(), w, work.query(), params);
    c.call(HERMITIAN(evj), jobz, uplo, n, a, a.ld(), w, work, work.size(), info, params);
  }
}

const std::vector<const Axis*> eigen_axes{&axis::n,     &axis::jobz, &axis::uplo,  &axis::matrix,
                                          &axis::scale, &axis::pad,  &axis::offset};

const Family syevd_family{"syevd", syevd, eigen_axes, {{HERMITIAN(evd), Form::single}}, {"eigh"}};

const Family syevj_family{"syevj",
                          syevj,
                          eigen_axes,
                          {{HERMITIAN(evj), Form::single}, {HERMITIAN(evjBatched), Form::batched}},
                          {"eigh"}};

}  // namespace
}  // namespace cuconform
