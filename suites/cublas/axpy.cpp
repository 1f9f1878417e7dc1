// The level 1 routines that write vectors: scal, axpy, copy and swap.
#include "suites/cublas/level1.hpp"

namespace cuconform {
namespace {

constexpr auto scal_routines = variants(EVERY_TYPE(ALL_FORMS, scal));
constexpr auto real_scal_routines =
    variants(ALL_FORMS(cublasCsscal, c32), ALL_FORMS(cublasZdscal, c64));
constexpr auto scal_ex = variants(UNTYPED(cublasScalEx));
constexpr auto axpy_routines = variants(EVERY_TYPE(ALL_FORMS, axpy));
constexpr auto axpy_ex = variants(UNTYPED(cublasAxpyEx));
constexpr auto copy_routines = variants(EVERY_TYPE(ALL_FORMS, copy), EVERY_TYPE(ALL_FORMS, swap));
constexpr auto copy_ex = variants(UNTYPED(cublasCopyEx), UNTYPED(cublasSwapEx));

void scal(Case& c) {
  const bool ex = takes_types(c);
  const auto [n, incx] = c.axes(wide::n, axis::incx);
  const bool real_alpha = c.tests(real_scal_routines);
  const auto alpha = alpha_of(c, real_alpha ? real_of(c.type()) : blas_type_of(c.type()));
  const Vector x(c, "x", n, incx);
  x.writes(Part::all);

  if (ex)
    call_blas(c, scal_ex, n, alpha, alpha.type(), x, c.type(), incx, alpha.type());
  else if (real_alpha)
    call_blas(c, real_scal_routines, n, alpha, x, incx);
  else
    call_blas(c, scal_routines, n, alpha, x, incx);
  c.control([=, name = '?' + (ex ? "scal" : stem_of(c.id()))](const Member& i) {
    blas::call(x.type(), name, x.length(), alpha[i], x.in(i));
  });

  // BLAS does nothing unless the increment is positive.
  c.expect("product", incx > 0 ? near_sum(c, x, alpha.times(x.before()), 1)
                                     .with_signs_if(!is_complex(c.type()) && !alpha.is_zero())
                               : equal(x, x.before()));
}

void axpy(Case& c) {
  const bool ex = takes_types(c);
  const auto [n, incx, incy] = c.axes(wide::n, axis::incx, axis::incy);
  const auto alpha = alpha_of(c);
  const Vector x(c, "x", n, incx);
  const Vector y(c, "y", n, incy);
  x.unread_by_convention(alpha.is_zero());
  y.writes(Part::all);

  if (ex)
    call_blas(c, axpy_ex, n, alpha, alpha.type(), x, c.type(), incx, y, c.type(), incy,
              alpha.type());
  else
    call_blas(c, axpy_routines, n, alpha, x, incx, y, incy);
  c.control([=](const Member& i) {
    blas::call(x.type(), "?axpy", x.length(), alpha[i], x.in(i), y.in(i));
  });

  c.expect("product", near_sum(c, y, y.as_stored(alpha.times(x.column())) + y.before(), 1));
}

bool swaps(const CaseId& id) { return stem_of(id).ends_with("wap"); }

void copy_or_swap(Case& c) {
  const bool ex = takes_types(c);
  const auto [n, incx, incy] = c.axes(wide::n, axis::incx, axis::incy);
  const bool swap = swaps(c.id());
  const Vector x(c, "x", n, incx);
  const Vector y(c, "y", n, incy);
  x.writes(swap ? Part::all : Part::none);
  y.reads(swap ? Part::all : Part::none).writes(Part::all);

  if (ex)
    call_blas(c, copy_ex, n, x, c.type(), incx, y, c.type(), incy);
  else
    call_blas(c, copy_routines, n, x, incx, y, incy);
  c.control([=](const Member& i) {
    blas::call(x.type(), swap ? "?swap" : "?copy", x.length(), x.in(i), y.in(i));
  });

  c.expect("copy", equal(y, y.as_stored(x.column())).with_signs_if(incx != 0 && incy != 0));
  if (swap)
    c.expect("copy", equal(x, x.as_stored(y.column())).with_signs_if(incx != 0 && incy != 0));
}

const char* copies_to_one_place(const CaseId& id) {
  return swaps(id) ? has_zero_increment(id) : writes_y_at_one_place(id);
}

const Family scal_family{"scal",
                         scal,
                         level1_axes({&wide::n, &axis::incx, &axis::alpha, &axis::pointers}),
                         {{scal_ex, Form::single, {&axis::ex_type}},
                          {real_scal_routines, Form::single},
                          {scal_routines, Form::single}}};

const Family axpy_family{
    "axpy",
    axpy,
    level1_axes({&wide::n, &axis::incx, &axis::incy, &axis::alpha, &axis::pointers}),
    {{axpy_routines, Form::single, {}, writes_y_at_one_place},
     {axpy_ex, Form::single, {&axis::ex_type}, writes_y_at_one_place}}};

const Family copy_family{"copy",
                         copy_or_swap,
                         level1_axes({&wide::n, &axis::incx, &axis::incy}),
                         {{copy_routines, Form::single, {}, copies_to_one_place},
                          {copy_ex, Form::single, {&axis::ex_type}, copies_to_one_place}}};

}  // namespace
}  // namespace cuconform
