#include "reference/entrywise.hpp"

#include <numbers>

#include "reference/algebra.hpp"
#include "reference/view.hpp"

namespace cuconform {
namespace {

template <class Function>
Matrix real_map(const Matrix& a, Function function) {
  return Matrix::of(a.rows(), a.cols(), false,
                    [&](Index i, Index j) { return function(a(i, j).real()); });
}

constexpr double gelu_cubic = 0.044715;
constexpr double gelu_factor = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

double gelu_tanh(double x) { return std::tanh(gelu_factor * (x + gelu_cubic * x * x * x)); }

}  // namespace

Expression ones(Index rows, Index cols) {
  return {"ones", {rows, cols}, [](Expression::Values v) {
            return Matrix::of(v[0].get().integer(), v[1].get().integer(), false,
                              [](Index, Index) { return 1.0; });
          }};
}

Expression in_blocks(const Expression& a, Index rows, Index cols, Index block_rows,
                     Index block_cols) {
  return {"in_blocks", {a, rows, cols, block_rows, block_cols}, [](Expression::Values v) {
            const auto at = [&](std::size_t i) { return v[i].get().integer(); };
            return Matrix::of(at(1), at(2), v[0].get().complex(),
                              [&](Index i, Index j) { return v[0](i / at(3), j / at(4)); });
          }};
}

Expression with_unit_diagonal(const Expression& a) {
  return {"with_unit_diagonal", {a}, [](Expression::Values v) {
            Matrix x = v[0];
            for (Index i = 0; i < x.rows(); ++i) x.set(i, i, 1);
            return x;
          }};
}

Expression each_times(const Expression& a, const Expression& b) {
  return {"each_times", {a, b}, [](Expression::Values v) {
            const Matrix& x = v[0];
            return Matrix::of(x.rows(), x.cols(), x.complex() || v[1].get().complex(),
                              [&](Index i, Index j) { return x(i, j) * v[1](i, j); });
          }};
}

Expression is_zero(const Expression& a) {
  return {"is_zero", {a}, [](Expression::Values v) {
            return Matrix::of(v[0].get().rows(), v[0].get().cols(), false,
                              [&](Index i, Index j) { return v[0](i, j) == 0.0 ? 1.0 : 0.0; });
          }};
}

Expression magnitudes(const Expression& a) {
  return {"magnitudes", {a}, [](Expression::Values v) { return magnitudes(v[0].get()); }};
}

Expression powers(const Expression& a, double exponent) {
  return {"powers", {a, number(exponent)}, [](Expression::Values v) {
            return real_map(v[0], [&](double x) { return std::pow(x, v[1](0).real()); });
          }};
}

Expression saturated(const Expression& a, double lowest, double highest) {
  return {"saturated", {a, number(lowest), number(highest)}, [](Expression::Values v) {
            return real_map(
                v[0], [&](double x) { return std::clamp(x, v[1](0).real(), v[2](0).real()); });
          }};
}

Expression rounded_down(const Expression& a) {
  return {"rounded_down", {a}, [](Expression::Values v) {
            return real_map(v[0], [](double x) { return std::floor(x); });
          }};
}

Expression relu(const Expression& a) {
  return {"relu", {a}, [](Expression::Values v) {
            return real_map(v[0], [](double x) { return max_or_nan(x, 0); });
          }};
}

Expression gelu(const Expression& a) {
  return {"gelu", {a}, [](Expression::Values v) {
            return real_map(v[0], [](double x) { return x * (1 + gelu_tanh(x)) / 2; });
          }};
}

Expression gelu_slope(const Expression& a) {
  return {"gelu_slope", {a}, [](Expression::Values v) {
            return real_map(v[0], [](double x) {
              const double t = gelu_tanh(x);
              return (1 + t + x * (1 - t * t) * gelu_factor * (1 + 3 * gelu_cubic * x * x)) / 2;
            });
          }};
}

Expression largest_of(const Expression& a) {
  return {"largest_of", {a}, [](Expression::Values v) {
            return Matrix::scalar(largest_modulus(v[0]));
          }};
}

Expression euclidean_norm(const Expression& a) {
  return {"euclidean_norm", {a}, [](Expression::Values v) {
            return Matrix::scalar(norm_frobenius(v[0]));
          }};
}

Expression first_extreme(const Expression& x, bool largest, Type type, const Matrix& labels) {
  return {"first_extreme",
          {magnitudes(x), largest ? 1 : -1, static_cast<int>(real_of(type)),
           Expression(labels, "labels")},
          [](Expression::Values v) {
            const Matrix sizes =
                times(v[1](0), rounded_to(static_cast<Type>(v[2].get().integer()), v[0]));
            const Index at = std::ranges::max_element(sizes.parts()) - sizes.parts().begin();
            return Matrix::scalar(at < v[3].get().rows() ? v[3](at) : static_cast<double>(at + 1));
          }};
}

}  // namespace cuconform
