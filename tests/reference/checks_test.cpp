#include <gmock/gmock.h>

#include <cstring>

#include "reference/algebra.hpp"
#include "reference/check.hpp"
#include "reference/expected.hpp"
#include "reference/matrix_classes.hpp"
#include "reference/narrow_float.hpp"

namespace cuconform {
namespace {

Expression constant(const std::vector<double>& values) {
  return Expression(Matrix::column(values));
}
Expression leaf(std::size_t operand) { return Expression(OperandState{operand, true}); }

Score scored(const Check& check, Type type = Type::f64, const std::vector<Matrix>& operands = {}) {
  Evaluator evaluate([&](OperandState state) { return operands.at(state.operand); });
  return score(check, type, evaluate);
}

Matrix value_of(const Expression& expression) { return Evaluator(nullptr)(expression); }

Matrix generated(std::string_view name, Index n, Structure structure, Type type) {
  const auto names = matrix_class_names();
  Random random(0, 0, 0);
  return generate(static_cast<MatrixClass>(std::ranges::find(names, name) - names.begin()),
                  {n, n, structure, type}, random);
}

TEST(Checks, RatiosAreLapacks) {
  const Check residual = near(constant({2 + 0x1p-40, 2}), constant({2, 2}), limits::linear, 8);
  EXPECT_EQ(scored(residual).ratio, 0x1p-40 / 4 / 8 / 0x1p-53);
  EXPECT_FALSE(scored(residual).passed());
  EXPECT_TRUE(scored(residual, Type::f32).passed());
  EXPECT_EQ(scored(orthogonal(constant({1, 0x1p-20}), limits::eigen)).ratio, 0x1p-40 / 2 / 0x1p-52);
}

TEST(Checks, AProductIsTheSameWhateverItsSize) {
  const auto entry = [](Index re, Index im) {
    return Scalar(static_cast<double>(re), static_cast<double>(im));
  };
  const auto left = [&](Index i, Index k) { return entry(i - k, i + 2); };
  const auto right = [&](Index k, Index j) { return entry(k * j, 3 - k); };
  for (const bool complex : {false, true})
    for (const Index n : {1, 3, 12, 16, 17}) {
      const Matrix a = Matrix::of(n + 1, n, complex, left);
      const Matrix b = Matrix::of(n, n - 1, complex, right);
      const Matrix by_definition = Matrix::of(n + 1, n - 1, complex, [&](Index i, Index j) {
        Scalar sum = 0;
        for (Index k = 0; k < n; ++k) sum += a(i, k) * b(k, j);
        return sum;
      });
      EXPECT_TRUE(scored(equal(Expression(a) * Expression(b), Expression(by_definition))).passed())
          << n;
    }
}

TEST(Checks, NanFailsWhereverItIs) {
  const Expression right = constant({1, 2, 3});
  for (const Expression& got :
       {constant({NAN, 2, 3}), constant({1, NAN, 3}), constant({1, 2, NAN})})
    for (const Check& check :
         {equal(got, right), one_of(got, right), at_most(got, 9), positive(got), ascending(got),
          near(got, right, limits::svd, 3), near_values(got, right, limits::svd, 3),
          near_each(got, times(Expression(Matrix::scalar(1e30)), right), 3),
          orthogonal(got, limits::svd)})
      EXPECT_FALSE(scored(check).passed()) << static_cast<int>(check.kind);
}

TEST(Checks, AZeroMatrixAllowsNoError) {
  EXPECT_TRUE(scored(near(constant({0}), constant({0}), limits::linear, 1)).passed());
  EXPECT_FALSE(scored(near(constant({1e-300}), constant({0}), limits::linear, 1)).passed());
}

TEST(Checks, OrderMeansNoNegativeSingularValue) {
  EXPECT_TRUE(scored(descending(constant({2, 2, 0}))).passed());
  EXPECT_FALSE(scored(descending(constant({2, -1e-300}))).passed());
  EXPECT_FALSE(scored(ascending(constant({1, 0.9999}))).passed());
}

TEST(Checks, IntegerProductsAreExactWhileTheyFit) {
  const auto off_by_one = [](double x, Type type) {
    return scored(near_each(leaf(0), leaf(1) * leaf(1), 1), type,
                  {Matrix::column({x * x + 1}), Matrix::column({x})})
        .passed();
  };
  EXPECT_FALSE(off_by_one(45, Type::f16));
  EXPECT_TRUE(off_by_one(46, Type::f16));
  EXPECT_FALSE(off_by_one(4096, Type::f32));
  EXPECT_TRUE(off_by_one(4097, Type::f32));
}

TEST(Expected, CholeskyInfoIsDecidedUnlessRoundingCouldTipIt) {
  const auto infos = [](std::string_view name) {
    const Matrix allowed = value_of(
        cholesky_infos(Expression(generated(name, 4, Structure::definite, Type::f32)), Type::f32));
    return std::vector(allowed.parts().begin(), allowed.parts().end());
  };
  EXPECT_THAT(infos("random"), testing::ElementsAre(0));
  EXPECT_THAT(infos("zero_middle"), testing::ElementsAre(3));
  EXPECT_THAT(infos("indefinite"), testing::ElementsAre(3));
  EXPECT_THAT(infos("ones"), testing::ElementsAre(2, 3, 4, 0));
}

TEST(MatrixClasses, OfApplicationsAreSingularUntilTheyAreToBeDefinite) {
  constexpr Index n = 60;
  for (const Type type : {Type::f64, Type::c64})
    for (const char* name :
         {"gram", "covariance", "graph_laplacian", "gradient_moments", "kernel"}) {
      const auto least_eigenvalue = [&](Structure structure) {
        return value_of(eigenvalues(Expression(generated(name, n, structure, type))))(0).real();
      };
      const double least = least_eigenvalue(Structure::hermitian);
      EXPECT_GT(least, -1e-13) << name;
      // How near a kernel matrix is to singular depends on its length scale.
      EXPECT_LT(least, std::string_view(name) == "kernel" ? 1 : 2e-12) << name;
      EXPECT_GT(least_eigenvalue(Structure::definite), 0) << name;
    }
}

TEST(MatrixClasses, HaveTheSpectraAndRanksOfTheirNames) {
  for (const Type type : {Type::f64, Type::c64})
    for (const Structure structure :
         {Structure::general, Structure::hermitian, Structure::definite}) {
      const Matrix values =
          value_of(singular_values(Expression(generated("cond_root", 13, structure, type))));
      EXPECT_NEAR(values(0).real(), 1, 1e-14);
      EXPECT_NEAR(values(12).real(), 0.75 * 0x1p-24, 1e-14);
      EXPECT_EQ(conditioning_of(generated("rank_3", 13, structure, type), type).nullity, 10);
      EXPECT_EQ(scored(orthogonal(Expression(generated("permutation", 13, structure, type)),
                                  limits::eigen))
                    .ratio,
                0);
    }
}

TEST(Halves, RoundTripAndRoundToEven) {
  for (std::uint16_t bits = 0; bits <= 0x7C00; ++bits) {
    const auto value = static_cast<double>(std::bit_cast<Half>(bits));
    const Half negated(-value);
    std::uint16_t stored = 0;
    std::memcpy(&stored, &negated, sizeof stored);
    EXPECT_EQ(stored, bits | 0x8000);
  }
  const std::map<double, double> rounded{{2049, 2048},      {2051, 2052},      {2047.5, 2048},
                                         {65519, 65504},    {65520, HUGE_VAL}, {0x1p-25, 0},
                                         {0x3p-25, 0x1p-23}};
  for (const auto& [from, to] : rounded) EXPECT_EQ(static_cast<double>(Half(from)), to);
  EXPECT_EQ(std::bit_cast<std::uint16_t>(Half(1)), 0x3C00);
  EXPECT_TRUE(std::isnan(static_cast<double>(Half(NAN))));
}

}  // namespace
}  // namespace cuconform
