// A symmetric, Hermitian or triangular matrix times a vector, and the triangular solves.
#include "suites/cublas/square.hpp"
#include "suites/cublas/users_sums.hpp"

namespace cuconform {
namespace {

constexpr auto symv_routines = variants(REAL_TYPES(ALL_FORMS, symv), COMPLEX_TYPES(V2_FORMS, symv),
                                        COMPLEX_TYPES(ALL_FORMS, hemv));
constexpr auto sbmv_routines =
    variants(REAL_TYPES(ALL_FORMS, sbmv), COMPLEX_TYPES(ALL_FORMS, hbmv));
constexpr auto spmv_routines =
    variants(REAL_TYPES(ALL_FORMS, spmv), COMPLEX_TYPES(ALL_FORMS, hpmv));
constexpr auto trmv_routines = variants(EVERY_TYPE(ALL_FORMS, trmv), EVERY_TYPE(ALL_FORMS, trsv));
constexpr auto tbmv_routines = variants(EVERY_TYPE(ALL_FORMS, tbmv), EVERY_TYPE(ALL_FORMS, tbsv));
constexpr auto tpmv_routines = variants(EVERY_TYPE(ALL_FORMS, tpmv), EVERY_TYPE(ALL_FORMS, tpsv));

void symv(Case& c) {
  const auto [n, uplo, incx, incy] = c.axes(wide::n, axis::uplo, axis::incx, axis::incy);
  const Storing storing = storing_of(c.id());
  const auto alpha = alpha_of(c);
  const auto beta = beta_of(c);
  const Square a = symmetric_operand(c, "A", n);
  const Vector x(c, "x", n, incx, false);
  const Vector y(c, "y", n, incy);
  a.unread_by_convention(alpha.is_zero());
  x.unread_by_convention(alpha.is_zero());
  y.reads(beta.needs()).writes(Part::all);

  if (storing == Storing::full)
    call_blas(c, symv_routines, uplo, n, alpha, a, a.ld(), x, incx, beta, y, incy);
  else if (storing == Storing::band)
    call_blas(c, sbmv_routines, uplo, n, a.rows() - 1, alpha, a, a.ld(), x, incx, beta, y, incy);
  else
    call_blas(c, spmv_routines, uplo, n, alpha, a, x, incx, beta, y, incy);
  // OpenBLAS 0.3.21's fallback for the lower ssymv reads stale memory.
  const Type type = storing == Storing::full && c.type() == Type::f32 ? Type::f64 : c.type();
  c.control([=, name = '?' + stem_of(c.id())](const Member& i) {
    const auto call = [&](const auto&... first) {
      blas::call(type, name, uplo, a.order(), first..., x.in(i), beta[i], y.in(i));
    };
    if (storing == Storing::full) call(alpha[i], blas::Strided{a[i]});
    if (storing == Storing::band) call(a.rows() - 1, alpha[i], blas::Strided{a[i]});
    if (storing == Storing::packed) call(alpha[i], a[i]);
  });

  expect_sum(c, y,
             y.as_stored(alpha.times(whole_matrix(c, a) * x.column())) + beta.times(y.before()),
             a.order());
}

bool is_vector_solve(const CaseId& id) { return stem_of(id).ends_with("sv"); }

void trmv_or_trsv(Case& c) {
  const auto [n, uplo, trans, diag, incx] =
      c.axes(wide::n, axis::uplo, axis::trans, axis::diag, axis::incx);
  const Storing storing = storing_of(c.id());
  const Square a = triangular_operand(c, n, is_vector_solve(c.id()));
  const Vector x(c, "x", n, incx);
  x.writes(Part::all);

  if (storing == Storing::full)
    call_blas(c, trmv_routines, uplo, trans, diag, n, a, a.ld(), x, incx);
  else if (storing == Storing::band)
    call_blas(c, tbmv_routines, uplo, trans, diag, n, a.rows() - 1, a, a.ld(), x, incx);
  else
    call_blas(c, tpmv_routines, uplo, trans, diag, n, a, x, incx);
  c.control([=, name = '?' + stem_of(c.id())](const Member& i) {
    const auto call = [&](const auto&... matrix) {
      blas::call(a.type(), name, uplo, trans, diag, a.order(), matrix..., x.in(i));
    };
    if (storing == Storing::full) call(blas::Strided{a[i]});
    if (storing == Storing::band) call(a.rows() - 1, blas::Strided{a[i]});
    if (storing == Storing::packed) call(a[i]);
  });

  const auto matrix = applied_triangle(c, a);
  const auto result = x.column_after();
  if (is_vector_solve(c.id()))
    c.expect("residual", solves(c, matrix * result, x.column(), matrix, result, a.order()));
  else
    expect_sum(c, x, x.as_stored(matrix * x.column()), a.order());
}

const char* objection_to_symv(const CaseId& id) {
  if (const char* reason = has_zero_increment(id)) return reason;
  if (const char* reason = objection_to_band(id)) return reason;
  return is_vector_solve(id) ? is_thin_and_singular(id) : nullptr;
}

const Family symv_family{
    "symv",
    symv,
    level2_axes(
        {&axis::uplo, &axis::incx, &axis::incy, &axis::alpha, &axis::beta, &axis::pointers}),
    {{symv_routines, Form::single, {&wide::n, &axis::plant}, objection_to_symv},
     {spmv_routines, Form::single, {&wide::n}, objection_to_symv},
     {sbmv_routines, Form::single, {&wide::n, &axis::k}, objection_to_symv}}};

const Family trmv_family{"trmv",
                         trmv_or_trsv,
                         level2_axes({&axis::uplo, &axis::trans, &axis::diag, &axis::incx}),
                         {{trmv_routines, Form::single, {&wide::n}, objection_to_symv},
                          {tbmv_routines, Form::single, {&wide::n, &axis::k}, objection_to_symv},
                          {tpmv_routines, Form::single, {&wide::n}, objection_to_symv}}};

}  // namespace
}  // namespace cuconform
