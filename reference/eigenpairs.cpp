#include "reference/eigenpairs.hpp"

#include "reference/algebra.hpp"
#include "reference/blas.hpp"
#include "reference/expected.hpp"
#include "reference/lapack.hpp"
#include "reference/portable/eigenpairs.hpp"
#include "reference/portable_call.hpp"
#include "reference/solve_errors.hpp"

namespace cuconform {
namespace {

Matrix inverse_by_blas(const Matrix& lower) {
  Matrix inverse =
      Matrix::of(lower.rows(), lower.rows(), lower.complex(), Matrix::identity(lower.rows()));
  const Storage copy(view_of(inverse).type, lower);
  blas::call(copy.view().type, "?trsm", Side::left, Part::lower, Op::none, Diagonal::stored,
             lower.rows(), lower.rows(), Storage(copy.view().type, Matrix::scalar(1)).view(),
             blas::Strided{copy.view()}, blas::Strided{view_of(inverse)});
  return inverse;
}

struct Balanced {
  Matrix a;
  Matrix d;
};

Balanced balanced(const Matrix& a) {
  Balanced result{a, Matrix(a.rows(), 1)};
  lapack::gebal(view_of(result.a), view_of(result.d));
  return result;
}

}  // namespace

Expression generalised_eigenvalues(const Expression& a, const Expression& b, Index itype) {
  return {"generalised_eigenvalues", {a, b, itype}, [](Expression::Values v) {
            Matrix x = v[0];
            Matrix y = v[1];
            Matrix values(x.rows(), 1);
            const int info = lapack::hegvd(v[2].get().integer(), Part::lower, view_of(x),
                                           view_of(y), view_of(values));
            return info == 0 ? values : times(NAN, values);
          }};
}

Expression lower_inverse(const Expression& l) {
  return {"lower_inverse",
          {l},
          [](Expression::Values v) { return inverse_by_blas(v[0]); },
          Portable::yes};
}

Expression values_between(const Expression& values, double low, double high) {
  return {"values_between",
          {values, Expression(Matrix::column({low, high}))},
          [](Expression::Values v) {
            std::vector<double> inside;
            for (const double value : v[0].get().parts())
              if (value > v[1](0).real() && value <= v[1](1).real()) inside.push_back(value);
            return Matrix::column(inside);
          }};
}

Expression near_the_ends(const Expression& values, double low, double high,
                         const Expression& error) {
  return {"near_the_ends",
          {values, Expression(Matrix::column({low, high})), error},
          [](Expression::Values v) {
            const double margin = v[2](0).real() * largest_modulus(v[0]);
            return Matrix::scalar(
                static_cast<double>(std::ranges::count_if(v[0].get().parts(), [&](double value) {
                  return std::min(std::abs(value - v[1](0)), std::abs(value - v[1](1))) <= margin;
                })));
          }};
}

Expression closest_run(const Expression& values, const Expression& like) {
  return PORTABLE(closest_run, values, like);
}

Expression length_of(const Expression& values) {
  return {"length_of", {values}, [](Expression::Values v) {
            return Matrix::scalar(static_cast<double>(v[0].get().rows()));
          }};
}

Expression eigenvector_condition(const Expression& a) {
  return condition_of({"eigenvectors", {a}, [](Expression::Values v) {
                         Matrix x = v[0];
                         Matrix values(x.rows(), 1, true);
                         const Storage vectors(view_of(x).type, x.rows(), x.rows());
                         lapack::geev(true, view_of(x), view_of(values), vectors.view());
                         return x.complex()
                                    ? vectors.view().load()
                                    : portable::unpacked_vectors(vectors.view().load(), values);
                       }});
}

Check has_eigenpairs(const Expression& a, const Expression& v, const Expression& w, Limit limit,
                     Index n) {
  const Expression balanced_norm{"balanced_norm", {a}, [](Expression::Values x) {
                                   return Matrix::scalar(norm_1(balanced(x[0]).a));
                                 }};
  const Expression weights{"balancing", {a}, [](Expression::Values x) {
                             const Matrix d = balanced(x[0]).d;
                             return Matrix::of(d.rows(), 1, false,
                                               [&](Index i, Index) { return 1.0 / d(i); });
                           }};
  const auto d_inverse = diagonal_matrix(weights, n);
  const auto balanced_v = d_inverse * v;
  const auto in_balance = [&](const Expression& side) {
    return over_column_norms(d_inverse * side, balanced_v);
  };
  const auto left = a * v;
  const auto right = scale_columns(v, w);
  return near(left, right, limit, n)
      .relative_to({a, v})
      .or_else(near(in_balance(left), in_balance(right), limit, n).relative_to({balanced_norm}));
}

Expression matched(const Expression& values, const Expression& like) {
  return PORTABLE(matched, values, like);
}

Expression complex_from(const Expression& parts) { return PORTABLE(complex_from, parts); }

Expression unpacked_vectors(const Expression& packed, const Expression& values) {
  return PORTABLE(unpacked_vectors, packed, values);
}

Expression largest_real_share(const Expression& vectors) {
  return PORTABLE(largest_real_share, vectors);
}

}  // namespace cuconform
