#include "reference/refinement.hpp"

#include <functional>

#include "reference/expected.hpp"
#include "reference/lapack.hpp"
#include "reference/portable/solve_errors.hpp"

namespace cuconform {
namespace {

enum GivingUp : int { entry_overflows = -2, no_factors = -3, solution_overflows = -5 };

// Solves in the lowest precision, and gives LAPACK's info.
using RoughSolver = std::function<int(const Matrix& right_side, const View& x)>;

Type rough_type(const Refinement& how, Type main) {
  if (how.lowest_digits == format_of(main).digits) return main;
  return is_complex(main) ? Type::c32 : Type::f32;
}

Matrix with_digits(Matrix a, int digits) {
  for (double& part : a.parts()) {
    int exponent = 0;
    const double fraction = std::frexp(part, &exponent);
    part = std::ldexp(std::rint(std::ldexp(fraction, digits)), exponent - digits);
  }
  return a;
}

int refine(const Refinement& how, const View& a, const View& b, const View& x,
           const RoughSolver& solve) {
  const Matrix input = a.load();
  const Storage residual(a.type, b.load());
  const Storage correction(rough_type(how, a.type), x.rows, x.cols);
  const double bound = std::sqrt(static_cast<double>(a.cols)) * how.tolerance;
  x.store(Matrix(x.rows, x.cols));
  double last_error = HUGE_VAL;
  for (int step = 0; step <= how.most_steps; ++step) {
    if (solve(residual.view().load(), correction.view()) != 0) return no_factors;
    const Matrix so_far = x.load();
    const Matrix change = correction.view().load();
    x.store(Matrix::of(x.rows, x.cols, so_far.complex(),
                       [&](Index i, Index j) { return so_far(i, j) + change(i, j); }));
    if (!std::isfinite(largest_modulus(x.load()))) return solution_overflows;
    if (!how.refines) return 0;

    residual.view().store(b.load());
    lapack::gemm(Op::none, Op::none, -1, a, x, 1, residual.view());
    const double error = portable::relative_residual(residual.view().load(), input, x.load());
    if (error <= bound) return step;
    if (!(error < last_error / 2)) break;
    last_error = error;
  }
  return -how.most_steps;
}

bool solves_directly(const Refinement& how, Type main) {
  return !how.refines && how.lowest_digits == format_of(main).digits;
}

}  // namespace

Refined refined_gesv(const Refinement& how, const View& a, const View& pivots, const View& b,
                     const View& x) {
  int iter = 0;
  if (!solves_directly(how, a.type)) {
    const Storage lu(rough_type(how, a.type), with_digits(a.load(), how.lowest_digits));
    const bool fits = std::isfinite(largest_modulus(lu.view().load()));
    const int singular = lapack::getrf(lu.view(), pivots);
    const auto solve = [&](const Matrix& right_side, const View& into) {
      into.store(right_side);
      return singular != 0 ? singular : lapack::getrs(Op::none, lu.view(), pivots, into);
    };
    iter = fits ? refine(how, a, b, x, solve) : entry_overflows;
    if (iter >= 0 || !how.falls_back) return {iter, 0};
  }
  x.store(b.load());
  const int singular = lapack::getrf(a, pivots);
  return {iter, singular != 0 ? singular : lapack::getrs(Op::none, a, pivots, x)};
}

Refined refined_gels(const Refinement& how, const View& a, const View& b, const View& x) {
  if (x.rows == 0 || x.cols == 0) return {0, 0};
  int iter = 0;
  if (!solves_directly(how, a.type)) {
    const Matrix rough =
        rounded_to(rough_type(how, a.type), with_digits(a.load(), how.lowest_digits));
    const auto solve = [&](const Matrix& right_side, const View& into) {
      // LAPACK takes a zero matrix for solved.
      return largest_modulus(rough) == 0 ? 1 : lapack::gels(rough, right_side, into);
    };
    iter = std::isfinite(largest_modulus(rough)) ? refine(how, a, b, x, solve) : entry_overflows;
    if (iter >= 0 || !how.falls_back) return {iter, 0};
  }
  return {iter, lapack::gels(a.load(), b.load(), x)};
}

Expression singular_in(const Expression& a, int digits) {
  return {"singular_in", {a, digits}, [](Expression::Values v) {
            const Matrix& input = v[0];
            const Matrix narrow = rounded_to(input.complex() ? Type::c32 : Type::f32, input);
            const bool single = v[1].get().integer() == format_of(Type::f32).digits;
            const bool singular =
                !std::isfinite(largest_modulus(narrow)) ||
                conditioning_of(narrow, single ? Type::f32 : Type::f16).nullity > 0;
            return Matrix::scalar(singular ? 1 : 0);
          }};
}

}  // namespace cuconform
