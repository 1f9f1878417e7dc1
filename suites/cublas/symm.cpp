// A symmetric, Hermitian or triangular matrix times a general one, and the triangular solve.
#include "suites/cublas/square.hpp"
#include "suites/cublas/users_sums.hpp"

namespace cuconform {
namespace {

constexpr auto symm_routines = variants(EVERY_TYPE(ALL_FORMS, symm), COMPLEX_TYPES(ALL_FORMS, hemm),
                                        XT(symm), XT_COMPLEX(hemm));
constexpr auto spmm_routines = variants(XT(spmm));
constexpr auto trmm_routines = variants(EVERY_TYPE(V2_FORMS, trmm), XT(trmm));
constexpr auto legacy_trmm = variants(EVERY_TYPE(TYPED, trmm));
constexpr auto trsm_routines = variants(EVERY_TYPE(ALL_FORMS, trsm), XT(trsm));
constexpr auto trsm_batched = variants(EVERY_TYPE(BOTH_WIDTHS, trsmBatched));

Expression from_the_side(Side side, const Expression& a, const Expression& b) {
  return side == Side::left ? a * b : b * a;
}

void symm(Case& c) {
  const auto [m, n, side, uplo] = c.axes(wide::m, wide::n, axis::side, axis::uplo);
  const auto alpha = alpha_of(c);
  const auto beta = beta_of(c);
  const Square a = symmetric_operand(c, "A", side == Side::left ? m : n);
  const auto b = c.in("B", c.unscaled(m, n)).unread_by_convention(alpha.is_zero());
  const auto result = c.in_out("C", c.general(m, n)).reads(beta.needs());
  a.unread_by_convention(alpha.is_zero());
  const auto sum = alpha.times(from_the_side(side, whole_matrix(c, a), b.before())) +
                   beta.times(result.before());

  if (c.tests(spmm_routines)) {
    call_blas(c, spmm_routines, side, uplo, m, n, alpha, a.on_host(), b, b.ld(), beta, result,
              result.ld());
    c.control({{result, sum}});
  } else {
    call_blas(c, symm_routines, side, uplo, m, n, alpha, a, a.ld(), b, b.ld(), beta, result,
              result.ld());
    c.control([=, name = '?' + stem_of(c.id())](const Member& i) {
      blas::call(a.type(), name, side, uplo, b.rows(), b.cols(), alpha[i], blas::Strided{a[i]},
                 blas::Strided{b[i]}, beta[i], blas::Strided{result[i]});
    });
  }
  expect_sum(c, result, sum, a.order());
}

// For both, the manual frees A and B at alpha = 0.
void trmm_or_trsm(Case& c) {
  const Index m = c.id()[wide::m];
  const Index n = c.id()[wide::n];
  const Side side = c.id()[axis::side];
  const Part uplo = c.id()[axis::uplo];
  const Op trans = c.id()[axis::trans];
  const Diagonal diag = c.id()[axis::diag];
  const bool solve = stem_of(c.id()) == "trsm";
  const bool in_place = !c.tests(trmm_routines) || c.id()[axis::in_place];
  const auto alpha = alpha_of(c);
  const Square a = triangular_operand(c, side == Side::left ? m : n, solve);
  const auto b = c.in("B", c.general(m, n)).reads(alpha.needs());
  const auto result = in_place ? b.writes(Part::all) : c.out("C", m, n);
  a.reads(alpha.needs(uplo));

  const auto call = [&](const auto& routines, const auto&... last) {
    call_blas(c, routines, side, uplo, trans, diag, m, n, alpha, a, a.ld(), b, b.ld(), last...);
  };
  if (c.batched())
    call(trsm_batched, c.batch());
  else if (solve)
    call(trsm_routines);
  else if (c.tests(legacy_trmm))
    call(legacy_trmm);
  else
    call(trmm_routines, result, result.ld());
  c.control([=](const Member& i) {
    result[i].store(b[i].load());
    blas::call(a.type(), solve ? "?trsm" : "?trmm", side, uplo, trans, diag, b.rows(), b.cols(),
               alpha[i], blas::Strided{a[i]}, blas::Strided{result[i]});
  });

  const auto matrix = applied_triangle(c, a);
  if (alpha.is_zero())
    c.expect("zero-alpha", equal(result, b.before()));
  else if (solve)
    c.expect("residual", solves(c, from_the_side(side, matrix, result), alpha.times(b.before()),
                                matrix, result, a.order()));
  else
    expect_sum(c, result, alpha.times(from_the_side(side, matrix, b.before())), a.order());
}

const char* objection_to_trsm(const CaseId& id) {
  if (const char* reason = is_illegal_among(id, {"batchCount"})) return reason;
  if (const char* reason = is_thin_and_singular(id)) return reason;
  return has_wrong_math(id);
}

const Family symm_family{
    "symm",
    symm,
    with_layouts_of("BC", level3_axes({&wide::m, &wide::n, &axis::side, &axis::uplo, &axis::alpha,
                                       &axis::beta})),
    {{symm_routines, Form::single, with_layouts_of("A", {&axis::plant}), has_wrong_math},
     {spmm_routines, Form::single}}};

const auto trmm_axes =
    with_layouts_of("AB", level3_axes({&wide::m, &wide::n, &axis::side, &axis::uplo, &axis::trans,
                                       &axis::diag, &axis::alpha}));

const Family trmm_family{
    "trmm",
    trmm_or_trsm,
    trmm_axes,
    {{legacy_trmm, Form::single},
     {trmm_routines, Form::single, with_layouts_of("C", {&axis::in_place}), has_wrong_math}}};

const Family trsm_family{"trsm",
                         trmm_or_trsm,
                         trmm_axes,
                         {{trsm_routines, Form::single, {}, objection_to_trsm},
                          {trsm_batched, Form::batched, {}, objection_to_trsm}}};

}  // namespace
}  // namespace cuconform
