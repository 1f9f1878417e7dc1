// y = alpha op(A) x + beta y, for a general matrix: full, banded and in batches.
#include "reference/packing.hpp"
#include "suites/cublas/square.hpp"
#include "suites/cublas/users_sums.hpp"

// The letters are the types of A and x, of the sums, and of y.
#define GEMV_BATCHES(name)                                                   \
  EVERY_TYPE(BOTH_WIDTHS, name), BOTH_WIDTHS(cublasHSH##name, f16),          \
      BOTH_WIDTHS(cublasHSS##name, f16), BOTH_WIDTHS(cublasTST##name, bf16), \
      BOTH_WIDTHS(cublasTSS##name, bf16)

namespace cuconform {
namespace {

constexpr auto gemv_routines = variants(EVERY_TYPE(ALL_FORMS, gemv));
constexpr auto gbmv_routines = variants(EVERY_TYPE(ALL_FORMS, gbmv));
constexpr auto gemv_batched = variants(GEMV_BATCHES(gemvBatched));
constexpr auto gemv_strided = variants(GEMV_BATCHES(gemvStridedBatched));

const auto lower_diagonals = size_axis("kl");
const auto upper_diagonals = size_axis("ku");

Values band_values(Case& c, Index m, Index n, Index kl, Index ku) {
  Values band = derived(c.general(m, n), [=](const Matrix& a) { return to_band(a, kl, ku); });
  band.rows = kl + ku + 1;
  band.replaceable = false;
  return band;
}

void gemv(Case& c) {
  const auto [m, n, trans, incx, incy] =
      c.axes(wide::m, wide::n, axis::trans, axis::incx, axis::incy);
  const bool band = c.tests(gbmv_routines);
  const auto [kl, ku] =
      band ? c.axes(lower_diagonals, upper_diagonals) : std::tuple<Index, Index>();
  const Type output = c.id().symbol().name().substr(7, 2) == "SS" ? Type::f32 : c.type();
  const bool empty = m == 0 || n == 0;
  const auto alpha = alpha_of(c);
  const auto beta = beta_of(c);
  const Arithmetic arithmetic = arithmetic_of(c.id(), alpha.type(), output);
  const auto a = c.in("A", band ? band_values(c, m, n, kl, ku)
                                : with_few_terms(c, c.general(m, n), trans != Op::none,
                                                 exact_term_count(arithmetic)))
                     .unread_by_convention(alpha.is_zero());
  if (band) a.takes_nan_at(ku, 0);
  const Vector x(c, "x", trans == Op::none ? n : m, incx, false);
  const Vector y(c, "y", trans == Op::none ? m : n, incy);
  x.unread_by_convention(alpha.is_zero());
  y.of_type(output).reads(empty ? Part::all : beta.needs()).writes(Part::all);

  if (band)
    call_blas(c, gbmv_routines, trans, m, n, kl, ku, alpha, a, a.ld(), x, incx, beta, y, incy);
  else if (c.form() == Form::single)
    call_blas(c, gemv_routines, trans, m, n, alpha, a, a.ld(), x, incx, beta, y, incy);
  else if (c.form() == Form::batched)
    call_blas(c, gemv_batched, trans, m, n, alpha, a, a.ld(), x, incx, beta, y, incy, c.batch());
  else
    call_blas(c, gemv_strided, trans, m, n, alpha, a, a.ld(), a.stride(), x, incx, x.stride(), beta,
              y, incy, y.stride(), c.batch());
  c.control([=](const Member& i) {
    if (band)
      blas::call(output, "?gbmv", trans, m, n, kl, ku, alpha[i], blas::Strided{a[i]}, x.in(i),
                 beta[i], y.in(i));
    else
      blas::call(output, "?gemv", trans, a.rows(), a.cols(), alpha[i], blas::Strided{a[i]}, x.in(i),
                 beta[i], y.in(i));
  });

  const auto matrix = op(trans, band ? from_band(a.before(), m, ku) : a.before());
  const auto sum = y.as_stored(alpha.times(matrix * x.column())) + beta.times(y.before());
  Check check = near_sum(c, y, sum, x.length(), arithmetic);
  // BLAS returns at once for an empty matrix. The manual's formula still scales y.
  if (empty)
    c.expect("product", std::move(check).or_else(equal(y, y.before())));
  else
    expect_sum(c, "product", std::move(check), x.length(), arithmetic);
}

const char* objection_to_gemv(const CaseId& id) {
  for (const Objection objection : {has_zero_increment, objection_to_band, has_wrong_math})
    if (const char* reason = objection(id)) return reason;
  if (id.symbol().form != Form::single)
    return is_illegal_among(id, {"trans", "lda", "incx", "incy"});
  return id.has(lower_diagonals) ? nullptr : is_illegal_among(id, {"trans", "lda"});
}

std::vector<const Axis*> gemv_axes(std::vector<const Axis*> sizes) {
  sizes.insert(sizes.end(), {&axis::trans, &axis::incx, &axis::incy, &axis::alpha, &axis::beta,
                             &axis::pointers});
  // A is the only operand with a leading dimension.
  for (const AxisOfEachOperand* own : {&axis::own_offset, &axis::own_gap})
    for (const Axis& of_operand : std::span(*own).first(3)) sizes.push_back(&of_operand);
  return level2_axes(std::move(sizes));
}

const Family gbmv_family{"gemv",
                         gemv,
                         gemv_axes({&wide::m, &wide::n, &lower_diagonals, &upper_diagonals}),
                         {{gbmv_routines, Form::single, {}, objection_to_gemv}}};

const Family gemv_family{
    "gemv",
    gemv,
    gemv_axes({&wide::m, &wide::n}),
    {{gemv_routines, Form::single, {&axis::math, &axis::terms, &axis::plant}, objection_to_gemv},
     {gemv_batched, Form::batched, {&axis::math, &axis::terms, &axis::plant}, objection_to_gemv},
     {gemv_strided, Form::strided, {&axis::math, &axis::terms, &axis::plant}, objection_to_gemv}}};

}  // namespace
}  // namespace cuconform
