// What is done with a Cholesky factor: A X = B, A⁻¹, and the two halves of that inverse.
#include "reference/factors.hpp"
#include "suites/cublas/users_sums.hpp"
#include "suites/cusolver/dense.hpp"
#include "suites/cusolver/given_factors.hpp"

namespace cuconform {
namespace {

Values cholesky_factor_of_class(const Case& c, Index n) {
  return derived(c.definite(n), cholesky_factor);
}

Expression as_lower_factor(const Operand& factor, Part uplo) {
  return op(uplo == Part::lower ? Op::none : Op::adjoint, factor.before());
}

Expression product_of_factor(const Operand& factor, Part uplo) {
  const auto l = as_lower_factor(factor, uplo);
  return l * adjoint(l);
}

Expression first_zero_on_diagonal(const Operand& a) {
  return lu_info(identity(a.rows()), a.before());
}

void potrs(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  const Index nrhs = c.batched() ? 1 : c.id()[axis::nrhs];
  // A triangle of a matrix with a dominant diagonal is well conditioned at any order.
  const bool given = c.id()[axis::given_factors];
  const auto a = c.in("A", given ? c.definite(n) : cholesky_factor_of_class(c, n)).reads(uplo);
  if (c.batched()) other_triangle_is_workspace(a, uplo);  // the manual's remark on potrsBatched
  const auto b = c.in_out("B", c.unscaled(n, nrhs));
  const auto info = c.info().shared();

  const Type type = c.type();
  if (c.batched())
    c.call(SOLVER(potrsBatched), uplo, n, nrhs, a, a.ld(), b, b.ld(), info, c.batch());
  else if (c.tests(DENSE(Xpotrs)))
    c.call(DENSE(Xpotrs), new_params(c), uplo, n, nrhs, type, a, a.ld(), type, b, b.ld(), info);
  else if (is_generic(c))
    c.call(DENSE(Potrs), new_params(c), uplo, n, nrhs, type, a, a.ld(), type, b, b.ld(), info);
  else
    c.call(SOLVER(potrs), uplo, n, nrhs, a, a.ld(), b, b.ld(), info);
  c.control([=](const Member& i) { info[i].store(lapack::potrs(uplo, a[i], b[i])); });

  const auto l = as_lower_factor(a, uplo);
  Check solves = given ? solves_with_factors(l, adjoint(l), b, b.before(), n)
                       : solves_each_column(l * adjoint(l), b, b.before(), n);
  const auto singular = first_zero_on_diagonal(a);
  c.assumes(equal(singular, 0), "the factor is singular");
  c.expect("info", equal(info, 0));
  c.expect("residual", std::move(solves).if_zero(singular));
  if (c.batched()) c.expect("factor", equal(triangle(a, uplo), a.before()));
}

void potri(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  const auto a = c.in("A", cholesky_factor_of_class(c, n)).reads(uplo).writes(uplo);
  const auto info = c.info();
  call_with_work(c, QUERIED(SOLVER, potri), std::tuple(uplo, n, a, a.ld()), info);
  c.control([=](const Member& i) { info[i].store(lapack::potri(uplo, a[i])); });

  const auto singular = first_zero_on_diagonal(a);
  c.reports_unless(equal(singular, 0), "the factor is singular");
  c.expect("info", equal(info, singular));
  c.expect("residual",
           is_inverse(hermitian_from(a, uplo), product_of_factor(a, uplo), n).if_zero(singular));
}

void trtri(Case& c) {
  const auto [n, uplo, diag] = c.axes(axis::n, axis::uplo, axis::diag);
  const bool unit = diag == Diagonal::unit;
  // Cholesky's factor is well conditioned, which few triangles are. Its diagonal is made complex,
  // and other than 1 where it stands for 1.
  const auto triangular = [=](const Matrix& factor) {
    return times(factor.complex() ? Scalar(0.5, 0.75) : 0.75,
                 unit ? with_unit_diagonal(factor) : factor);
  };
  const auto a =
      c.in("A", derived(cholesky_factor_of_class(c, n), triangular)).reads(uplo).writes(uplo);
  const auto info = c.info();
  if (is_generic(c))
    call_with_buffers(c, GENERIC(Xtrtri), std::tuple(uplo, diag, n, c.type(), a, a.ld()), info);
  else
    call_with_work(c, QUERIED(SOLVER, trtri), std::tuple(uplo, diag, n, a, a.ld()), info);
  c.control([=](const Member& i) { info[i].store(lapack::trtri(uplo, unit, a[i])); });

  if (unit) a.unspecified(identity(n), "a unit diagonal is not stored");
  const Op to_lower = uplo == Part::lower ? Op::none : Op::transpose;
  const auto as_lower = [&](const Expression& stored) {
    const auto lower = op(to_lower, stored);
    return unit ? unit_lower_factor(lower) : triangle(lower, Part::lower);
  };
  const auto singular = unit ? Expression(0) : first_zero_on_diagonal(a);
  c.reports_unless(equal(singular, 0), "A is singular");
  c.expect("info", equal(info, singular));
  c.expect("residual", is_inverse(as_lower(a), as_lower(a.before()), n).if_zero(singular));
}

// The manual has no section on it, so the contract is LAPACK's: U Uᴴ, or Lᴴ L.
void lauum(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  const auto a = c.in("A", derived(c.hermitian(n), std::identity())).reads(uplo).writes(uplo);
  const auto info = c.info();
  call_with_work(c, QUERIED(SOLVER, lauum), std::tuple(uplo, n, a, a.ld()), info);
  c.control([=](const Member& i) { info[i].store(lapack::lauum(uplo, a[i])); });

  const auto u = op(uplo == Part::upper ? Op::none : Op::adjoint, a.before());
  c.expect("info", equal(info, 0));
  const Check product = near_each(triangle(a, uplo), triangle(u * adjoint(u), uplo), n);
  c.expect("product", allowing_for_equal_terms(c, product, n, format_of(c.type()).digits));
}

const char* squares_out_of_range(const CaseId& id) {
  const Scale scale = id[axis::scale];
  return id[axis::given_factors] && scale != Scale::one && scale != Scale::root_tiny &&
                 scale != Scale::root_huge
             ? "with factors=given, scale= applies to the factor, and must be one, root_tiny or "
               "root_huge"
             : nullptr;
}

const auto triangle_axes = with_matrix_axes({&axis::n, &axis::uplo});

const Family potrs_family{
    "potrs",
    potrs,
    with_layouts_of("AB", with_matrix_axes({&axis::n, &axis::uplo, &axis::given_factors})),
    {{SOLVER(potrs), Form::single, {&axis::nrhs}, squares_out_of_range},
     generic(DENSE(Potrs), {&axis::nrhs}, squares_out_of_range),
     generic(DENSE(Xpotrs), {&axis::nrhs}, squares_out_of_range),
     {SOLVER(potrsBatched), Form::batched, {}, squares_out_of_range}}};
const Family potri_family{"potri", potri, triangle_axes, {{SOLVER(potri), Form::single}}};
const Family trtri_family{"trtri",
                          trtri,
                          with_matrix_axes({&axis::n, &axis::uplo, &axis::diag}),
                          {{SOLVER(trtri), Form::single}, generic(DENSE(Xtrtri))}};
const Family lauum_family{"lauum", lauum, triangle_axes, {{SOLVER(lauum), Form::single}}};

}  // namespace
}  // namespace cuconform
