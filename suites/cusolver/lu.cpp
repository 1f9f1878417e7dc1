#include "suites/cusolver/lu.hpp"

namespace cuconform {

Lu factor(Case& c, Index m, Index n, std::string_view info_name) {
  const auto a = c.in_out("A", c.general(m, n));
  const auto pivots = c.out("ipiv", std::min(m, n)).of_type(Type::i32);
  const auto info = c.out(info_name, 1).of_type(Type::i32);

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

  const auto swapped = swap_rows(a.before(), pivots);
  const auto rebuilds_a = [&](const Expression& stop) {
    return near(unit_lower_factor(a, stop) * upper_factor(a, stop), swapped, limits::linear, n);
  };
  const Expression stop = c.batched() ? Expression(info) : 0;
  return {a,
          pivots,
          info,
          stop,
          equal(info, lu_info(a.before(), a)),
          c.batched() ? rebuilds_a(0).or_else(rebuilds_a(stop)) : rebuilds_a(0)};
}

}  // namespace cuconform
