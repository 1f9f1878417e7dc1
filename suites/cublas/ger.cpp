// Updates of rank 1 and 2: ger, and syr, syr2, her, her2 with their packed forms.
#include "suites/cublas/square.hpp"

#define FULL_UPDATES(real, complex) \
  REAL_TYPES(ALL_FORMS, real), COMPLEX_TYPES(V2_FORMS, real), COMPLEX_TYPES(ALL_FORMS, complex)

namespace cuconform {
namespace {

constexpr auto ger_routines = variants(REAL_TYPES(ALL_FORMS, ger), COMPLEX_TYPES(ALL_FORMS, geru),
                                       COMPLEX_TYPES(ALL_FORMS, gerc));
constexpr auto syr_routines = variants(FULL_UPDATES(syr, her));
constexpr auto syr2_routines = variants(FULL_UPDATES(syr2, her2));
constexpr auto spr_routines = variants(REAL_TYPES(ALL_FORMS, spr), COMPLEX_TYPES(ALL_FORMS, hpr));
constexpr auto spr2_routines =
    variants(REAL_TYPES(ALL_FORMS, spr2), COMPLEX_TYPES(ALL_FORMS, hpr2));

void ger(Case& c) {
  const auto [m, n, incx, incy] = c.axes(wide::m, wide::n, axis::incx, axis::incy);
  const std::string stem = stem_of(c.id());
  const auto alpha = alpha_of(c);
  const Vector x(c, "x", m, incx);
  const Vector y(c, "y", n, incy, false);
  const auto a = c.in_out("A", c.general(m, n));
  x.unread_by_convention(alpha.is_zero());
  y.unread_by_convention(alpha.is_zero());

  call_blas(c, ger_routines, m, n, alpha, x, incx, y, incy, a, a.ld());
  c.control([=](const Member& i) {
    blas::call(a.type(), '?' + stem, a.rows(), a.cols(), alpha[i], x.in(i), y.in(i),
               blas::Strided{a[i]});
  });

  const auto row = op(stem == "gerc" ? Op::adjoint : Op::transpose, y.column());
  c.expect("product", near_sum(c, a, alpha.times(x.column() * row) + a.before(), 1));
}

void syr(Case& c) {
  const auto [n, uplo, incx] = c.axes(wide::n, axis::uplo, axis::incx);
  const bool packed = storing_of(c.id()) == Storing::packed;
  const bool hermitian = is_hermitian(c.id());
  const auto alpha = alpha_of(c, hermitian ? real_of(c.type()) : c.type());
  const Vector x(c, "x", n, incx, false);
  const Square a = symmetric_operand(c, "A", n);
  x.unread_by_convention(alpha.is_zero());
  a.writes(a.stored_part());

  if (packed)
    call_blas(c, spr_routines, uplo, n, alpha, x, incx, a);
  else
    call_blas(c, syr_routines, uplo, n, alpha, x, incx, a, a.ld());
  // The packed routines ignore the leading dimension.
  c.control([=, name = '?' + stem_of(c.id())](const Member& i) {
    blas::call(a.type(), name, uplo, a.order(), alpha[i], x.in(i), blas::Strided{a[i]});
  });

  const auto row = op(hermitian ? Op::adjoint : Op::transpose, x.column());
  expect_triangle(c, a, alpha.times(x.column() * row) + a.triangle_before(), 1);
}

void syr2(Case& c) {
  const auto [n, uplo, incx, incy] = c.axes(wide::n, axis::uplo, axis::incx, axis::incy);
  const Op mirror = is_hermitian(c.id()) ? Op::adjoint : Op::transpose;
  const auto alpha = alpha_of(c);
  const Vector x(c, "x", n, incx);
  const Vector y(c, "y", n, incy, false);
  const Square a = symmetric_operand(c, "A", n);
  x.unread_by_convention(alpha.is_zero());
  y.unread_by_convention(alpha.is_zero());
  a.writes(a.stored_part());

  if (storing_of(c.id()) == Storing::packed)
    call_blas(c, spr2_routines, uplo, n, alpha, x, incx, y, incy, a);
  else
    call_blas(c, syr2_routines, uplo, n, alpha, x, incx, y, incy, a, a.ld());
  const auto half = alpha.times(x.column() * op(mirror, y.column()));
  const auto sum = half + op(mirror, half) + a.triangle_before();
  if (is_complex(c.type()) && mirror == Op::transpose)
    c.control({{a, sum}});
  else
    c.control([=, name = '?' + stem_of(c.id())](const Member& i) {
      blas::call(a.type(), name, uplo, a.order(), alpha[i], x.in(i), y.in(i), blas::Strided{a[i]});
    });

  expect_triangle(c, a, sum, 2);
}

const Family ger_family{"ger",
                        ger,
                        level2_axes({&wide::m, &wide::n, &axis::incx, &axis::incy, &axis::alpha,
                                     &axis::pointers, &axis::plant}),
                        {{ger_routines, Form::single, {}, has_zero_increment}}};

const Family syr_family{
    "syr",
    syr,
    level2_axes({&wide::n, &axis::uplo, &axis::incx, &axis::alpha, &axis::pointers}),
    {{syr_routines, Form::single, {}, has_zero_increment},
     {spr_routines, Form::single, {}, has_zero_increment}}};

const Family syr2_family{
    "syr",
    syr2,
    level2_axes({&wide::n, &axis::uplo, &axis::incx, &axis::incy, &axis::alpha, &axis::pointers}),
    {{syr2_routines, Form::single, {}, has_zero_increment},
     {spr2_routines, Form::single, {}, has_zero_increment}}};

}  // namespace
}  // namespace cuconform
