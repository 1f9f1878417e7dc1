// The limits of a sum whose k terms have independent random signs. It grows as √k while its gauge,
// the sum of the magnitudes, grows as k, so product_growth alone would soon allow any result.
#pragma once

#include "reference/limits.hpp"

namespace cuconform::limits {

// A rounding error is relative to the partial sum at hand. In any order and however the sum is
// split, those stay within this share of the gauge: terms of root mean square σ have a gauge of at
// least 2kσ/π, so 10/√k of it is over six times the deviation σ√k of the whole sum.
inline double partial_sum_share(Index k) {
  return std::min(1.0, 10 / std::sqrt(static_cast<double>(k)));
}

// What is left of product_growth(k, arithmetic) on the gauge.
// - Rounded to nearest, k errors of about ulp σ√k / 5 add up to ulp σk / 5, which is a third of an
//   ulp of the gauge whatever k is. So dblat3's limit needs no factor for the depth.
// - Tensor cores may cut their wide sums towards zero. Such errors do not cancel, and grow as
//   k^1.5, so where the arithmetic `truncates` that part stays whole.
// - A half-precision sum is cut once in four terms at worst, by a third of an ulp on average. Six
//   deviations of that are √k/4 ulps of the gauge.
// - Cutting the inputs, and storing the parts of a split sum, err relative to a partial sum.
inline double random_sum_growth(Index k, const Arithmetic& arithmetic, bool truncates) {
  const double of_the_sum =
      product_growth(k, {arithmetic.compute, arithmetic.compute, 0, arithmetic.sum_digits});
  const double of_the_formats = product_growth(k, arithmetic) - of_the_sum;
  double left = 1;
  if (arithmetic.compute == Type::f16)
    left = std::max(1.0, std::sqrt(static_cast<double>(k)) / 4 / product.threshold);
  else if (truncates)
    left = of_the_sum;
  return left + of_the_formats * partial_sum_share(k);
}

// Weights of random sign make the errors of n entries add up as √n, and their gauges as n. Twice
// that leaves room for weights of unequal size.
inline double weighted_errors_share(Index n) {
  return std::min(1.0, 2 / std::sqrt(static_cast<double>(n)));
}

}  // namespace cuconform::limits
