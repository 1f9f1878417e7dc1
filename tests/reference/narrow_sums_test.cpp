#include "reference/narrow_sums.hpp"

#include <gtest/gtest.h>

#include "reference/algebra.hpp"
#include "reference/view.hpp"

namespace cuconform::test {
namespace {

double sum_of(const std::vector<double>& terms, int digits, Accumulator accumulator) {
  const Index k = std::ssize(terms);
  const Expression row(Matrix::of(1, k, false, [&](Index, Index j) { return terms[j]; }));
  const Expression ones(Matrix::of(k, 1, false, [](Index, Index) { return 1.0; }));
  return Evaluator(nullptr)(summed_narrowly(row * ones, digits, accumulator))(0).real();
}

TEST(NarrowSums, RoundAsHalfPrecisionDoes) {
  std::vector<double> terms;
  double sum = 0;
  for (int i = 0; i < 5000; ++i) {
    terms.push_back(std::cos(i / 300.0));
    sum = rounded_to(Type::f16, sum + terms.back())(0).real();
  }
  EXPECT_EQ(sum_of(terms, 11, Accumulator::rounds), sum);
  EXPECT_EQ(sum_of(std::vector(5000, -1.0), 11, Accumulator::rounds), -2048);
}

TEST(NarrowSums, CutTowardsZeroAtTheLargerOnesLastDigit) {
  EXPECT_EQ(sum_of({0, 8, 1.75, -0.75}, 4, Accumulator::cuts), 9);
  EXPECT_EQ(sum_of({-1.75, 8}, 4, Accumulator::cuts), 7);
}

}  // namespace
}  // namespace cuconform::test
