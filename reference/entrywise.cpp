#include "reference/entrywise.hpp"

#include "reference/portable/entrywise.hpp"
#include "reference/portable_call.hpp"
#include "reference/view.hpp"

namespace cuconform {

Expression ones(Index rows, Index cols) { return PORTABLE(ones, rows, cols); }

Expression in_blocks(const Expression& a, Index rows, Index cols, Index block_rows,
                     Index block_cols) {
  return PORTABLE(in_blocks, a, rows, cols, block_rows, block_cols);
}

Expression dealt_to_columns(const Expression& v, Index count) {
  return PORTABLE(dealt_to_columns, v, count);
}

Expression with_unit_diagonal(const Expression& a) { return PORTABLE(with_unit_diagonal, a); }

Expression each_times(const Expression& a, const Expression& b) {
  return PORTABLE(each_times, a, b);
}

Expression is_zero(const Expression& a) {
  return {"is_zero", {a}, [](Expression::Values v) {
            return Matrix::of(v[0].get().rows(), v[0].get().cols(), false,
                              [&](Index i, Index j) { return v[0](i, j) == 0.0 ? 1.0 : 0.0; });
          }};
}

Expression magnitudes(const Expression& a) {
  return {"magnitudes",
          {a},
          [](Expression::Values v) { return magnitudes(v[0].get()); },
          Portable::yes};
}

Expression powers(const Expression& a, double exponent) { return PORTABLE(powers, a, exponent); }

Expression saturated(const Expression& a, double lowest, double highest) {
  return PORTABLE(saturated, a, lowest, highest);
}

Expression rounded_down(const Expression& a) {
  return {"rounded_down", {a}, [](Expression::Values v) {
            return portable::real_map(v[0], [](double x) { return std::floor(x); });
          }};
}

Expression relu(const Expression& a) { return PORTABLE(relu, a); }

Expression gelu(const Expression& a) { return PORTABLE(gelu, a); }

Expression gelu_slope(const Expression& a) { return PORTABLE(gelu_slope, a); }

Expression largest_of(const Expression& a) { return PORTABLE(largest_of, a); }

Expression euclidean_norm(const Expression& a) { return PORTABLE(euclidean_norm, a); }

Expression non_finite(const Expression& a) { return PORTABLE(non_finite, a); }

Expression sign_bits(const Expression& a) { return PORTABLE(sign_bits, a); }

Expression rounding_bias(const Expression& got, const Expression& want) {
  return PORTABLE(rounding_bias, got, want);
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
