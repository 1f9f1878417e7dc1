// A = U H, with orthonormal columns in U, and H Hermitian and positive semidefinite.
#include "reference/entrywise.hpp"
#include "suites/cusolver/svd.hpp"

namespace cuconform {
namespace {

const auto upper_triangular = choice_axis<bool>("uplo", {"full", "U"});

void polar(Case& c) {
  const auto [m, n, upper] = c.axes(axis::m, axis::n, upper_triangular);
  // The manual does not say that a triangular A's zeros may be left out.
  const auto a = c.in_out("A", derived(c.general(m, n), [=, type = c.type()](const Matrix& x) {
                            return rounded_to(type, x, upper ? Part::upper : Part::all);
                          }));
  const auto h = c.out("H", n, n);
  // A negative one leaves the perturbation of an ill-conditioned A to the library.
  const auto reported = c.in_out("res_nrm", fixed(Matrix::scalar(-1))).of_type(Type::f64);
  const auto norm = c.out("A_nrmF", 1).of_type(Type::f64);
  const auto info = c.info();
  const Type type = c.type();
  call_with_buffers(c, GENERIC(Xpolar),
                    std::tuple(new_params(c),
                               upper ? NAMED(CUBLAS_FILL_MODE_UPPER) : NAMED(CUBLAS_FILL_MODE_FULL),
                               m, n, type, a, a.ld(), type, h, h.ld(), type),
                    reported, norm, nullptr, info);
  c.control([=](const Member& i) {
    norm[i].store(Matrix::scalar(norm_frobenius(a[i].load())));
    const Svd svd = lapack_svd(a[i], false, false);
    const Expression v(svd.v);
    a[i].store(Evaluator(nullptr)(Expression(svd.u) * adjoint(v)));
    h[i].store(Evaluator(nullptr)(scale_columns(v, Expression(svd.s)) * adjoint(v)));
    reported[i].store(0);
    info[i].store(svd.info);
  });

  const auto perturbed = exceeds(condition_of(a.before()), 1 / std::sqrt(ulp_of(type)));
  const auto allowed =
      norm_of(a.before()) + times(number(1 / limits::svd.tolerance(type)), reported);
  const auto row_of_ones = transpose(diagonal_of(identity(n)));
  const auto expect = [&](std::string_view name, Check check) {
    c.expect(name, std::move(check).if_zero(info));
  };
  for (const Operand& report : {info, reported}) report.inexact(perturbed, "A is ill conditioned");
  c.expect("info", equal(info, 0).if_zero(perturbed));
  c.expect("info", at_least(info, 0));
  expect("reported-residual", at_least(reported, 0));
  expect("orthogonality", orthogonal(a, limits::svd));
  expect("residual", near(a * h, a.before(), limits::svd, m).relative_to({allowed}));
  expect("reported-residual",
         near(reported, 0, limits::svd, m).relative_to({a.before()}).if_zero(perturbed));
  expect("hermitian", near(adjoint(h), h, limits::svd, n));
  // No other Hermitian factor has this trace.
  expect("definite", near(row_of_ones * diagonal_of(h), row_of_ones * singular_values(a.before()),
                          limits::svd, m * n)
                         .relative_to({allowed}));
  expect("norm", near(norm, euclidean_norm(a.before()), limits::svd, m));
}

const char* not_for_polar(const CaseId& id) {
  return id[axis::n] < 1 ? "n must be at least 1" : is_wide(id);
}

const Family polar_family{"polar",
                          polar,
                          with_matrix_axes({&axis::m, &axis::n, &upper_triangular}),
                          {generic(DENSE(Xpolar), {}, not_for_polar)}};

}  // namespace
}  // namespace cuconform
