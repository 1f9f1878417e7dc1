// P A = L U. The batched form is cuBLAS's, and takes square matrices only.
#include "suites/family.hpp"

namespace cuconform {
namespace {

void getrf(Case& c) {
  const Index n = c.id()[axis::n];
  const Index m = c.batched() ? n : c.id()[axis::m];
  const auto a = c.in_out("A", c.general(m, n));
  const auto pivots = c.out("ipiv", std::min(m, n)).of_type(Type::i32);
  const auto info = c.info();

  if (c.batched()) {
    c.call(BLAS(getrfBatched), n, a, a.ld(), pivots, info, c.batch());
  } else {
    const auto work = c.workspace();
    c.call(SOLVER(getrf_bufferSize), m, n, a, a.ld(), work.query());
    c.call(SOLVER(getrf), m, n, a, a.ld(), work, pivots, info);
    if (m == 0 || n == 0)
      c.expect_next_call(SOLVER(potrf), Part::upper, 0, a, a.ld(), work, work.size(),
                         c.out("next_info", 1).of_type(Type::i32).scratch());
  }
  c.control([=](const Member& i) { info[i].store(lapack::getrf(a[i], pivots[i])); });

  const auto swapped = swap_rows(a.before(), pivots);
  const auto rebuilds_a = [&](const Expression& stop) {
    return near(unit_lower_factor(a, stop) * upper_factor(a, stop), swapped, limits::linear, n);
  };
  // The manual's getrfBatched section has a singular matrix both factored to the end and, in its
  // code for L and U, left as it is from the first zero pivot on.
  const Expression stop = c.batched() ? Expression(info) : 0;
  c.expect("info", equal(info, lu_info(a.before(), a)));
  c.expect("residual", rebuilds_a(0).or_else(rebuilds_a(stop)));
  c.expect("multipliers", at_most(unit_lower_factor(a, stop), limits::multiplier(c.type())));
}

const Family getrf_family{
    "getrf",
    getrf,
    {&axis::n, &axis::matrix, &axis::scale, &axis::pad, &axis::offset},
    {{SOLVER(getrf), Form::single, {&axis::m}}, {BLAS(getrfBatched), Form::batched}}};

}  // namespace
}  // namespace cuconform
