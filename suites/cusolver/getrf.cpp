// P A = L U. The batched form is cuBLAS's, and takes square matrices only.
#include "suites/cusolver/lu.hpp"

namespace cuconform {
namespace {

void getrf(Case& c) {
  const Index n = c.id()[axis::n];
  const Lu lu = factor(c, c.batched() ? n : c.id()[axis::m], n, "info");
  c.control([=](const Member& i) { lu.info[i].store(lapack::getrf(lu.a[i], lu.pivots[i])); });

  c.expect("info", lu.right_info);
  c.expect("residual", lu.rebuilds_a);
  c.expect("multipliers", at_most(unit_lower_factor(lu.a, lu.stop), limits::multiplier(c.type())));
}

const Family getrf_family{
    "getrf",
    getrf,
    {&axis::n, &axis::matrix, &axis::scale, &axis::pad, &axis::offset},
    {{SOLVER(getrf), Form::single, {&axis::m}}, {BLAS(getrfBatched), Form::batched}},
    {"lu"}};

}  // namespace
}  // namespace cuconform
