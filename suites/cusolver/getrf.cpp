// P A = L U, and its row exchanges by themselves. The batched form is cuBLAS's, and takes square
// matrices only.
#include "suites/cusolver/lu.hpp"

namespace cuconform {
namespace {

const auto first_exchange = number_axis("k1", 1, 1, largest_size);
const auto backwards = choice_axis<bool>("incx", {"1", "-1"});

void getrf(Case& c) {
  const auto [n, unpivoted] = c.axes(axis::n, axis::no_pivots);
  const Lu lu = factor(c, c.batched() ? n : c.id()[axis::m], n, own_info);
  c.control([=](const Member& i) { factor_on_the_host(lu, i); });

  // A batch of no members has no info.
  if (axis::illegal.text(c.id()[axis::illegal]) == "batchSize") c.info_names_no_illegal_argument();
  c.expect("info", lu.right_info);
  c.expect("residual", lu.rebuilds_a);
  if (!unpivoted)
    c.expect("multipliers",
             at_most(unit_lower_factor(lu.a, lu.stop), limits::multiplier(c.type())));
}

// Before `first`, counting from 1, they exchange nothing.
Expression pivots_from(const Expression& pivots, Index first) {
  return {"pivots_from", {pivots, first}, [](Expression::Values v) {
            Matrix used = v[0];
            for (Index i = 1; i < v[1].get().integer(); ++i)
              used.set(i - 1, 0, static_cast<double>(i));
            return used;
          }};
}

// The manual has no section on it, so the contract is LAPACK's. k is the last exchange.
void laswp(Case& c) {
  const auto [m, n, k, k1, reverse] = c.axes(axis::m, axis::n, axis::k, first_exchange, backwards);
  const auto a = c.in_out("A", c.general(m, n));
  const auto draw = [=](Type, Random& random, bool) {
    return Matrix::of(k, 1, false, [&](Index i, Index) {
      return static_cast<double>(i + 1 + random.below(m - i));
    });
  };
  const auto pivots =
      c.in("ipiv", {.rows = k, .cols = 1, .make = draw, .replaceable = false}).of_type(Type::i32);
  const Index incx = reverse ? -1 : 1;
  c.call(SOLVER(laswp), n, a, a.ld(), k1, k, pivots, incx);
  c.control([=](const Member& i) { lapack::laswp(a[i], k1, k, pivots[i], incx); });

  const auto used = pivots_from(pivots.before(), k1);
  c.expect("rows",
           (reverse ? equal(swap_rows(a, used), a.before()) : equal(a, swap_rows(a.before(), used)))
               .with_signs_if());
}

const char* outside_the_rows(const CaseId& id) {
  return id[first_exchange] > id[axis::k] || id[axis::k] > id[axis::m] ? "laswp needs k1 <= k <= m"
                                                                       : nullptr;
}

const std::vector<const Axis*> generic_lu_axes{&axis::m, &axis::no_pivots, &axis::algo};

const Family getrf_family{
    "getrf",
    getrf,
    with_matrix_axes({&axis::n}),
    {{SOLVER(getrf), Form::single, {&axis::m, &axis::no_pivots}},
     generic(DENSE(Getrf), generic_lu_axes),
     generic(DENSE(Xgetrf), generic_lu_axes),
     {BLAS(getrfBatched), Form::batched, {&axis::no_pivots, &axis::illegal, &axis::plant}}},
    {"lu"}};

const Family laswp_family{
    "laswp",
    laswp,
    with_matrix_axes({&axis::m, &axis::n, &axis::k, &first_exchange, &backwards}),
    {{SOLVER(laswp), Form::single, {}, outside_the_rows}}};

}  // namespace
}  // namespace cuconform
