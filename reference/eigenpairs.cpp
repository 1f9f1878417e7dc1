#include "reference/eigenpairs.hpp"

#include <ranges>

#include "reference/algebra.hpp"
#include "reference/blas.hpp"
#include "reference/expected.hpp"
#include "reference/lapack.hpp"
#include "reference/solve_errors.hpp"

namespace cuconform {
namespace {

Matrix pairs_unpacked(const Matrix& packed, const Matrix& values) {
  Matrix vectors = as_complex(packed);
  for (Index j = 0; j + 1 < packed.cols(); ++j) {
    if (values(j).imag() == 0) continue;
    for (Index i = 0; i < packed.rows(); ++i) {
      vectors.set(i, j, {packed(i, j).real(), packed(i, j + 1).real()});
      vectors.set(i, j + 1, std::conj(vectors(i, j)));
    }
    ++j;
  }
  return vectors;
}

Matrix nearest_to_each(const Matrix& values, const Matrix& like) {
  Matrix found = values;
  for (Index i = 0; i < found.rows(); ++i)
    for (Index other = i + 1; other < found.rows(); ++other)
      if (const Scalar best = found(i); modulus(found(other) - like(i)) < modulus(best - like(i))) {
        found.set(i, 0, found(other));
        found.set(other, 0, best);
      }
  return found;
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
  return {
      "lower_inverse", {l}, [](Expression::Values v) {
        const Matrix& lower = v[0];
        Matrix inverse =
            Matrix::of(lower.rows(), lower.rows(), lower.complex(), Matrix::identity(lower.rows()));
        const Storage copy(view_of(inverse).type, lower);
        blas::call(copy.view().type, "?trsm", Side::left, Part::lower, Op::none, Diagonal::stored,
                   lower.rows(), lower.rows(), Storage(copy.view().type, Matrix::scalar(1)).view(),
                   blas::Strided{copy.view()}, blas::Strided{view_of(inverse)});
        return inverse;
      }};
}

Expression values_between(const Expression& values, double low, double high) {
  return {"values_between",
          {values, Expression(Matrix::column(std::array{low, high}))},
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
          {values, Expression(Matrix::column(std::array{low, high})), error},
          [](Expression::Values v) {
            const double margin = v[2](0).real() * largest_modulus(v[0]);
            return Matrix::scalar(
                static_cast<double>(std::ranges::count_if(v[0].get().parts(), [&](double value) {
                  return std::min(std::abs(value - v[1](0)), std::abs(value - v[1](1))) <= margin;
                })));
          }};
}

Expression closest_run(const Expression& values, const Expression& like) {
  return {"closest_run", {values, like}, [](Expression::Values v) {
            const Index count = v[1].get().rows();
            const auto run = [&](Index first) { return submatrix(v[0].get(), first, 0, count, 1); };
            const auto firsts = std::views::iota(Index{0}, v[0].get().rows() - count + 1);
            return run(std::ranges::min(firsts, {}, [&](Index first) {
              return largest_modulus(difference(run(first), v[1]));
            }));
          }};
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
                         return x.complex() ? vectors.view().load()
                                            : pairs_unpacked(vectors.view().load(), values);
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
  return {
      "matched", {values, like}, [](Expression::Values v) { return nearest_to_each(v[0], v[1]); }};
}

Expression complex_from(const Expression& parts) {
  return {"complex_from", {parts}, [](Expression::Values v) {
            const Index n = v[0].get().rows() / 2;
            return Matrix::of(n, 1, true, [&](Index i, Index) {
              return Scalar(v[0](i).real(), v[0](n + i).real());
            });
          }};
}

Expression unpacked_vectors(const Expression& packed, const Expression& values) {
  return {"unpacked_vectors", {packed, values}, [](Expression::Values v) {
            return pairs_unpacked(v[0], v[1]);
          }};
}

Expression largest_real_share(const Expression& vectors) {
  return {"largest_real_share", {vectors}, [](Expression::Values v) {
            const Matrix& x = v[0];
            return Matrix::of(x.cols(), 1, false, [&](Index j, Index) {
              double largest = 0;
              double real = 0;
              for (Index i = 0; i < x.rows(); ++i) {
                largest = max_or_nan(largest, modulus(x(i, j)));
                if (x(i, j).imag() == 0) real = std::max(real, modulus(x(i, j)));
              }
              return real / largest;
            });
          }};
}

}  // namespace cuconform
