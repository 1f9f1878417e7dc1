// A = V diag(w) Vᴴ, on a matrix that is dealt out to several devices. cusolverMg takes only the
// lower triangle of a whole matrix.
#include "suites/cusolver/distributed.hpp"

namespace cuconform {
namespace {

void mg_syevd(Case& c) {
  const auto [n, jobz] = c.axes(axis::n, axis::jobz);
  const mg::Grid grid(c);
  const auto whole = grid.whole("A", c.hermitian(n));
  const auto a = grid.deal_out("A_parts", whole, {1, 1}, Part::lower);
  const auto descriptor = grid.describe(a);
  const auto w = c.out("W", n).real().on_host().shows_nan();
  const auto info = grid.info();

  const auto work = grid.workspace();
  c.call(FUNCTION(cusolverMgSyevd_bufferSize), grid.handle(), jobz, Part::lower, n, a.pointers(), 1,
         1, descriptor, w, real_of(c.type()), c.type(), work.query());
  c.call(FUNCTION(cusolverMgSyevd), grid.handle(), jobz, Part::lower, n, a.pointers(), 1, 1,
         descriptor, w, real_of(c.type()), c.type(), work, work.size(), info);
  c.control([=, type = c.type()](const Member& i) {
    const Storage vectors(type, a.load(i));
    info[i].store(lapack::heevd(true, Part::lower, vectors.view(), w[i]));
    a.store(i, vectors.view());
  });

  const auto input = hermitian_from(whole.before(), Part::lower);
  c.expect("info", equal(info, 0));
  c.expect("eigenvalues", near_values(w, eigenvalues(input), limits::eigen, n));
  c.expect("order", ascending(w));
  c.expect("around-A", a.intact_around(Part::all));
  c.symptom("by-rounding", {"order"}, near_values(w, sorted(w), limits::eigen, 1));
  if (jobz == Job::values) {
    a.parts.unspecified(
        is_zero(around_window(ones(a.parts.rows(), a.parts.cols()), a.layout, Part::all)),
        "the manual lets the routine destroy A");
    return;
  }
  const auto v = a.value();
  c.expect("orthogonality", orthogonal(v, limits::eigen));
  c.expect("residual", near(scale_columns(v, w) * adjoint(v), input, limits::eigen, n));
}

const Family mg_syevd_family{"mg",
                             mg_syevd,
                             {&axis::n, &axis::type, &axis::jobz, &mg::devices, &mg::block,
                              &axis::matrix, &axis::scale, &mg::earlier_handle},
                             {{FUNCTION(cusolverMgSyevd), Form::single, {}, mg::unsupported}}};

}  // namespace
}  // namespace cuconform
