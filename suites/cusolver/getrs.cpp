// op(A) X = B, and A⁻¹, from the library's own LU or the caller's. The batched forms are cuBLAS's.
#include <bit>

#include "reference/ldl.hpp"
#include "suites/cusolver/given_factors.hpp"
#include "suites/cusolver/lu.hpp"

namespace cuconform {
namespace {

Lu factor_regular(Case& c, Index n) {
  Lu lu = factor(c, n, n, other_info("getrf_info"), c.id()[axis::no_pivots]);
  c.expect("lu-info", lu.right_info);
  c.expect("lu-residual", lu.rebuilds_a);
  c.assumes(equal(lu.info, 0), "A is singular");
  return lu;
}

// The entries beside the diagonal add up to less than 0.71 of it in any row or column of L and U,
// so both are well conditioned at any order. Powers of two keep the bits the same everywhere.
Matrix as_dominant_factors(Matrix a) {
  double largest = 0;
  for (const double part : a.parts()) largest = std::max(largest, std::abs(part));
  const double unit = largest == 0 ? 1 : std::ldexp(2.0, std::ilogb(largest));
  const double share = 0.5 / static_cast<double>(std::bit_ceil(static_cast<std::size_t>(a.rows())));
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i) {
      const Scalar entry = a(i, j);
      if (i == j)
        a.set(i, j, entry + std::copysign(unit, entry.real()));
      else
        a.set(i, j, (i > j ? entry / unit : entry) * share);
    }
  return a;
}

// P A = L U, as getrf leaves it.
struct PackedLu {
  Operand a;
  Operand pivots;
  std::optional<Lu> computed;  // by the library, unless the factors are given
};

Expression pivots_are_in_range(const PackedLu& lu) {
  return all_finite(swap_rows(ones(lu.a.rows(), 1), lu.pivots.before()));
}

Expression first_zero_pivot(const PackedLu& lu) {
  return lu_info(identity(lu.a.rows()), lu.a.before());
}

PackedLu declare_factors(Case& c, Index n) {
  if (!c.id()[axis::given_factors]) {
    const Lu lu = factor_regular(c, n);
    return {lu.a, lu.pivots, lu};
  }
  const Index exchanges = c.id()[axis::no_pivots] ? 0 : n;
  const auto draw = [=](Type, Random& random, bool) {
    return Matrix::of(exchanges, 1, false, [&](Index i, Index) {
      return static_cast<double>(i + 1 + random.below(n - i));
    });
  };
  PackedLu lu{
      c.in("A", derived(c.general(n, n), as_dominant_factors)),
      c.in("ipiv", {.rows = exchanges, .cols = 1, .make = draw, .replaceable = exchanges > 0})
          .of_type(is_generic(c) ? Type::i64 : Type::i32)};
  c.assumes(equal(pivots_are_in_range(lu), 1), "ipiv has a row that getrf could not have chosen");
  c.assumes(equal(first_zero_pivot(lu), 0), "U is singular");
  return lu;
}

int solve_on_the_host(const PackedLu& lu, const Member& i, Op trans, const View& b) {
  if (lu.computed) factor_on_the_host(*lu.computed, i);
  const Matrix given = lu.pivots[i].load();
  // LAPACK would follow a user's wrong pivot out of the matrix.
  const auto pivots = Matrix::of(b.rows, 1, false, [&](Index row, Index) {
    return static_cast<double>(given.rows() > 0 ? std::clamp<Index>(given.integer(row), 1, b.rows)
                                                : row + 1);
  });
  return lapack::getrs(trans, lu.a[i], Storage(Type::i32, pivots).view(), b);
}

Check solves_with(const PackedLu& lu, Op trans, const Operand& b) {
  const Index n = lu.a.rows();
  if (lu.computed)
    return solves_each_column(op(trans, lu.a.before()), b, b.before(), n)
        .if_zero(lu.computed->info);
  const auto l = op(trans, unit_lower_factor(lu.a.before()));
  const auto u = op(trans, upper_factor(lu.a.before()));
  const auto swapped = [&](const Expression& x) { return swap_rows(x, lu.pivots.before()); };
  return (trans == Op::none ? solves_with_factors(l, u, b, swapped(b.before()), n)
                            : solves_with_factors(u, l, swapped(b), b.before(), n))
      .if_zero(first_zero_pivot(lu));
}

void getrs(Case& c) {
  const auto [n, nrhs, trans] = c.axes(axis::n, axis::nrhs, axis::trans);
  const PackedLu lu = declare_factors(c, n);
  const auto b = c.in_out("B", c.unscaled(n, nrhs));
  const auto info = c.info().shared().on_host(c.batched());

  if (c.batched())
    c.call(BLAS(getrsBatched), trans, n, nrhs, lu.a, lu.a.ld(), pivots_or_null(c, lu.pivots), b,
           b.ld(), info, c.batch());
  else if (c.tests(DENSE(Xgetrs)))
    c.call(DENSE(Xgetrs), new_params(c), trans, n, nrhs, c.type(), lu.a, lu.a.ld(), lu.pivots,
           c.type(), b, b.ld(), info);
  else if (is_generic(c))
    c.call(DENSE(Getrs), new_params(c), trans, n, nrhs, c.type(), lu.a, lu.a.ld(), lu.pivots,
           c.type(), b, b.ld(), info);
  else
    c.call(SOLVER(getrs), trans, n, nrhs, lu.a, lu.a.ld(), lu.pivots, b, b.ld(), info);
  c.control([=](const Member& i) { info[i].store(solve_on_the_host(lu, i, trans, b[i])); });

  c.expect("info", equal(info, 0));
  c.expect("residual", solves_with(lu, trans, b));
}

void getri(Case& c) {
  const Index n = c.id()[axis::n];
  const PackedLu lu = declare_factors(c, n);
  const auto inverse = c.out("C", n, n);
  const auto info = c.info();
  c.info_names_no_illegal_argument();

  c.call(BLAS(getriBatched), n, lu.a, lu.a.ld(), pivots_or_null(c, lu.pivots), inverse,
         inverse.ld(), info, c.batch());
  c.control([=](const Member& i) {
    inverse[i].store(Matrix::identity(n));
    solve_on_the_host(lu, i, Op::none, inverse[i]);
    if (lu.computed) info[i].store(lu.computed->info[i].load());
  });
  if (!lu.computed) c.control({{info, first_zero_pivot(lu)}});

  const Expression singular = lu.computed ? Expression(lu.computed->info) : first_zero_pivot(lu);
  c.expect("info", equal(info, 0).if_zero(singular));
  c.expect("singular-info", at_least(info * singular, singular));
  c.expect("singular-info",
           one_of(info, ldl_infos(lu.a, no_pivots(n))).or_else(equal(info, singular)));
  // The inverse of L U is that of A with its columns exchanged.
  Check inverts =
      lu.computed ? is_inverse(inverse, lu.a.before(), n)
                  : is_inverse(transpose(swap_rows(transpose(inverse), lu.pivots.before())),
                               unit_lower_factor(lu.a.before()) * upper_factor(lu.a.before()), n);
  c.expect("residual", std::move(inverts).if_zero(singular));
}

// getrf's own cases cover the empty matrix.
const char* is_empty(const CaseId& id) {
  return id[axis::n] < 1 ? "n must be at least 1" : nullptr;
}

const char* objection_to_the_batch(const CaseId& id) {
  return is_empty(id) ? is_empty(id) : is_illegal_among(id, {"batchSize"});
}

const Family getrs_family{
    "getrs",
    getrs,
    with_layouts_of("AB",
                    with_matrix_axes({&axis::n, &axis::nrhs, &axis::trans, &axis::given_factors})),
    {{SOLVER(getrs), Form::single, {}, is_empty},
     generic(DENSE(Getrs), {}, is_empty),
     generic(DENSE(Xgetrs), {}, is_empty),
     {BLAS(getrsBatched),
      Form::batched,
      {&axis::no_pivots, &axis::illegal},
      objection_to_the_batch}},
    {"solve", "inv"}};

const Family getri_family{
    "getri",
    getri,
    with_layouts_of("AC", with_matrix_axes({&axis::n, &axis::given_factors})),
    {{BLAS(getriBatched), Form::batched, {&axis::no_pivots, &axis::illegal}, is_empty}},
    {"inv"}};

}  // namespace
}  // namespace cuconform
