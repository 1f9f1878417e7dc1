// Applying a plane rotation, or a modified one, to two vectors.
#include "reference/portable/rotations.hpp"
#include "reference/rotations.hpp"
#include "suites/cublas/level1.hpp"

namespace cuconform {
namespace {

constexpr auto rot_routines =
    variants(EVERY_TYPE(ALL_FORMS, rot), ALL_FORMS(cublasCsrot, c32), ALL_FORMS(cublasZdrot, c64));
constexpr auto rot_ex = variants(UNTYPED(cublasRotEx));
constexpr auto rotm_routines = variants(REAL_TYPES(ALL_FORMS, rotm));
constexpr auto rotm_ex = variants(UNTYPED(cublasRotmEx));

const auto rotation =
    choice_axis<std::size_t>("rotation", {"general", "integers", "identity", "quarter"});
const auto real_sine = choice_axis<bool>("sine", {"own", "real"});
const auto rotm_flag = number_axis("flag", -1, -2, 1);

std::pair<double, Scalar> cosine_and_sine(const CaseId& id) {
  return std::array<std::pair<double, Scalar>, 4>{
      {{0.6, {0.48, -0.64}}, {2, {-3, 1}}, {1, 0}, {0, 1}}}
      .at(id[rotation]);
}

// H is no argument. It spells out the signs and ones that the routine supplies.
void expect_rotated(Case& c, const Vector& x, const Vector& y, const Matrix& matrix, Type type) {
  const auto h = c.in("H", fixed(matrix)).of_type(type).on_host().scratch();
  for (const Index row : {0, 1}) {
    const Vector& result = row == 0 ? x : y;
    result.writes(Part::all);
    const auto sum = times(submatrix(h.before(), row, 0, 1, 1), x.column()) +
                     times(submatrix(h.before(), row, 1, 1, 1), y.column());
    c.expect("product", near_sum(c, result, result.as_stored(sum), 2));
  }
}

void rot(Case& c) {
  const bool ex = takes_types(c);
  const auto [n, incx, incy] = c.axes(wide::n, axis::incx, axis::incy);
  const bool real = ex ? c.id()[real_sine] : stem_of(c.id()) != "rot";
  const Type type = real ? real_of(c.type()) : c.type();
  const auto [cos, sin] = cosine_and_sine(c.id());
  const Vector x(c, "x", n, incx);
  const Vector y(c, "y", n, incy);
  const auto cosine =
      by_pointer_mode(c, c.in("c", fixed(Matrix::scalar(cos))).of_type(ex ? type : real_of(type)));
  const auto sine = by_pointer_mode(c, c.in("s", fixed(Matrix::scalar(sin))).of_type(type));

  if (ex)
    call_blas(c, rot_ex, n, x, c.type(), incx, y, c.type(), incy, cosine, sine, type,
              blas_type_of(c.type()));
  else
    call_blas(c, rot_routines, n, x, incx, y, incy, cosine, sine);
  c.control([=](const Member& i) {
    const Storage s(blas_type_of(x.type()), sine[i].load());
    blas::call(x.type(), "?rot", x.length(), x.in(i), y.in(i), cosine[i], s.view());
  });

  const std::array<Scalar, 4> h{cos, -std::conj(sin), sin, cos};
  expect_rotated(c, x, y, Matrix::of(2, 2, true, [&](Index i, Index j) { return h.at(i + 2 * j); }),
                 type);
}

void rotm(Case& c) {
  const bool ex = takes_types(c);
  const auto [n, incx, incy, flag] = c.axes(wide::n, axis::incx, axis::incy, rotm_flag);
  const auto [cos, sin] = cosine_and_sine(c.id());
  std::vector entries{static_cast<double>(flag), cos, sin.imag(), sin.real(), 2 * cos};
  if (flag == 0 || flag == -2) entries[1] = entries[4] = NAN;
  if (flag == 1 || flag == -2) entries[2] = entries[3] = NAN;
  const Vector x(c, "x", n, incx);
  const Vector y(c, "y", n, incy);
  const auto param = by_pointer_mode(c, c.in("param", fixed(Matrix::column(entries))));

  if (const Type type = c.type(); ex)
    call_blas(c, rotm_ex, n, x, type, incx, y, type, incy, param, type, blas_type_of(type));
  else
    call_blas(c, rotm_routines, n, x, incx, y, incy, param);
  c.control([=](const Member& i) {
    blas::call(x.type(), "?rotm", x.length(), x.in(i), y.in(i), param[i]);
  });

  expect_rotated(c, x, y, portable::rotm_matrix(Matrix::column(entries)), c.type());
}

const char* is_no_real_rotm(const CaseId& id) {
  return is_complex(level1_type(id)) ? "rotm supports only real types" : has_zero_increment(id);
}

const auto rot_axes = level1_axes({&wide::n, &axis::incx, &axis::incy, &rotation, &axis::pointers});

const Family rotm_family{"rot",
                         rotm,
                         rot_axes,
                         {{rotm_routines, Form::single, {&rotm_flag}, has_zero_increment},
                          {rotm_ex, Form::single, {&axis::ex_type, &rotm_flag}, is_no_real_rotm}}};

const Family rot_family{"rot",
                        rot,
                        rot_axes,
                        {{rot_ex, Form::single, {&axis::ex_type, &real_sine}, has_zero_increment},
                         {rot_routines, Form::single, {}, has_zero_increment}}};

}  // namespace
}  // namespace cuconform
