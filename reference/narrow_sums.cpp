#include "reference/narrow_sums.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace cuconform {
namespace {

// ilogb and ldexp would take most of the time.
double leading_digit_of(double x) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & 0x7ff0'0000'0000'0000);
}

template <class Add>
Matrix product_by(const Matrix& a, const Matrix& b, Add add) {
  Matrix c(a.rows(), b.cols());
  for (Index j = 0; j < b.cols(); ++j) {
    double* sums = c.parts().data() + j * a.rows();
    for (Index l = 0; l < a.cols(); ++l) {
      const double* column = a.parts().data() + l * a.rows();
      const double factor = b(l, j).real();
      for (Index i = 0; i < a.rows(); ++i) sums[i] = add(sums[i], column[i] * factor);
    }
  }
  return c;
}

// The third argument is the weight of the last digit, where the first has 1.
Matrix rounded_product(Expression::Values v) {
  return product_by(v[0], v[1], [shift = 0x1.8p52 * v[2](0).real()](double sum, double term) {
    const double large = shift * leading_digit_of(sum + term);
    return sum + term + large - large;
  });
}

Matrix cut_product(Expression::Values v) {
  return product_by(v[0], v[1], [last = v[2](0).real()](double sum, double term) {
    const double unit = last * std::max(leading_digit_of(sum), leading_digit_of(term));
    return unit > 0 ? (std::trunc(sum / unit) + std::trunc(term / unit)) * unit : sum + term;
  });
}

}  // namespace

Expression summed_narrowly(const Expression& formula, int digits, Accumulator accumulator) {
  const Expression::Node& node = formula.node();
  if (!node.function) return formula;
  std::vector<Expression> arguments = node.arguments;
  if (node.name == "product") {
    arguments.emplace_back(Matrix::scalar(std::ldexp(1.0, 1 - digits)));
    return {"narrow_product", std::move(arguments),
            accumulator == Accumulator::cuts ? cut_product : rounded_product};
  }
  for (Expression& argument : arguments) argument = summed_narrowly(argument, digits, accumulator);
  return {node.name, std::move(arguments), node.function};
}

}  // namespace cuconform
