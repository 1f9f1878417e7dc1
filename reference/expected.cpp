#include "reference/expected.hpp"

#include <algorithm>
#include <stdexcept>

#include "reference/lapack.hpp"
#include "reference/limits.hpp"
#include "reference/portable/factors.hpp"
#include "reference/portable_call.hpp"

namespace cuconform {
namespace {

// Nothing is judged against the result for an input with NaN or Inf.
void require_converged(int info, const Matrix& input) {
  if (info != 0 && is_finite(input))
    throw std::runtime_error("LAPACK did not converge on the reference result");
}

Matrix singular_values_of(const Matrix& a) {
  const Storage copy(a.complex() ? Type::c64 : Type::f64, a);
  Matrix values(std::min(a.rows(), a.cols()), 1);
  Matrix unused(1, 1, a.complex());
  require_converged(
      lapack::gesvd(false, copy.view(), view_of(values), view_of(unused), view_of(unused)), a);
  return values;
}

Index factor_by_lapack(Matrix& a) { return lapack::potrf(Part::lower, view_of(a)); }

}  // namespace

Expression eigenvalues(const Expression& hermitian) {
  return {"eigenvalues", {hermitian}, [](Expression::Values v) {
            Matrix a = v[0];
            Matrix values(a.rows(), 1);
            require_converged(lapack::heevd(false, Part::lower, view_of(a), view_of(values)), v[0]);
            return values;
          }};
}

Expression general_eigenvalues(const Expression& a) {
  return {"general_eigenvalues", {a}, [](Expression::Values v) {
            Matrix x = v[0];
            Matrix values(x.rows(), 1, true);
            Matrix unused(1, 1, x.complex());
            require_converged(lapack::geev(false, view_of(x), view_of(values), view_of(unused)), x);
            return values;
          }};
}

Expression singular_values(const Expression& a) {
  return {"singular_values", {a}, [](Expression::Values v) { return singular_values_of(v[0]); }};
}

Expression inverse_of(const Expression& a) {
  return {"inverse_of", {a}, [](Expression::Values v) {
            Matrix lu = v[0];
            Matrix inverse =
                Matrix::of(lu.rows(), lu.rows(), lu.complex(), Matrix::identity(lu.rows()));
            const Storage pivots(Type::i32, lu.rows(), 1);
            lapack::getrf(view_of(lu), pivots.view());
            lapack::getrs(Op::none, view_of(lu), pivots.view(), view_of(inverse));
            return inverse;
          }};
}

Expression norm_of(const Expression& a) {
  return {"norm_of", {a}, [](Expression::Values v) { return Matrix::scalar(norm_1(v[0])); }};
}

Expression condition_of(const Expression& a, Index count) {
  return {"condition_of", {singular_values(a), count}, [](Expression::Values v) {
            const Matrix& values = v[0];
            const Index last =
                (v[1].get().integer() < 0 ? values.rows() : v[1].get().integer()) - 1;
            if (last < 0) return Matrix::scalar(1);
            return Matrix::scalar(std::fmin(values(0).real() / values(last).real(), 0x1p100));
          }};
}

Expression exceeds(const Expression& value, double most) {
  return {"exceeds", {value, Expression(Matrix::scalar(most))}, [](Expression::Values v) {
            return Matrix::scalar(v[0](0).real() > v[1](0).real() ? 1 : 0);
          }};
}

Expression unit_scale(const Expression& a) {
  return {"unit_scale", {a}, [](Expression::Values v) {
            const double norm = norm_1(v[0]);
            return Matrix::scalar(std::isnormal(norm) ? std::ldexp(1.0, -std::ilogb(norm)) : 1);
          }};
}

Expression cholesky_infos(const Expression& hermitian, Type type) {
  const Expression tolerance = as_argument(limits::definiteness.tolerance(type));
  return {"cholesky_infos",
          {hermitian, tolerance},
          [](Expression::Values v) {
            return portable::cholesky_infos(v[0], v[1](0).real(), factor_by_lapack);
          },
          Portable::yes};
}

Expression offset_infos(const Expression& infos, Index offset) {
  return {"offset_infos", {infos, offset}, [](Expression::Values v) {
            Matrix x = v[0];
            for (double& info : x.parts()) info += info == 0 ? 0 : v[1](0).real();
            return x;
          }};
}

Expression lu_info(const Expression& a, const Expression& packed) {
  return PORTABLE(lu_info, a, packed);
}

Conditioning conditioning_of(const Matrix& a, Type type) {
  const Matrix values = singular_values_of(a);
  const double noise =
      largest_modulus(values) * ulp_of(type) * static_cast<double>(std::max(a.rows(), a.cols()));
  const auto& sorted = values.parts();
  return {std::ranges::count_if(sorted, [&](double value) { return value <= noise; }),
          sorted.empty() ? 1 : sorted.front() / sorted.back()};
}

Expression nullity(const Expression& a, Type type) {
  return {"nullity", {a, static_cast<int>(type)}, [](Expression::Values v) {
            const auto of_type = static_cast<Type>(v[1].get().integer());
            return Matrix::scalar(static_cast<double>(conditioning_of(v[0], of_type).nullity));
          }};
}

}  // namespace cuconform
