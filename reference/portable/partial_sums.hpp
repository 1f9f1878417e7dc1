// How large the partial sums of a product really get, whatever the signs of its terms.
#pragma once

#include "reference/portable/algebra.hpp"

namespace cuconform::portable {

// The magnitudes of the sums over each eighth of the terms, and the root of the terms' squares for
// what happens within an eighth. For random signs it is about 3 √k, where |A| |B| is about k.
template <class Multiply>
Matrix partial_sums_by(Multiply multiply, const Matrix& a, const Matrix& b) {
  const auto squares = [](const Matrix& x) {
    return each_part(magnitudes(x), [](double entry) { return entry * entry; });
  };
  Matrix gauge = each_part(multiply(squares(a), squares(b)), [](double x) { return std::sqrt(x); });
  const Index length = (a.cols() + 7) / 8;
  for (Index first = 0; first < a.cols(); first += length)
    gauge = gauge + magnitudes(multiply(submatrix(a, 0, first, a.rows(), length),
                                        submatrix(b, first, 0, length, b.cols())));
  return gauge;
}

inline Matrix partial_sums(const Matrix& a, const Matrix& b) {
  return partial_sums_by([](const Matrix& x, const Matrix& y) { return x * y; }, a, b);
}

}  // namespace cuconform::portable
