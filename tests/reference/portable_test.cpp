// The few functions for which the harness uses BLAS or LAPACK, where a reproducer has plain loops.
#include <gtest/gtest.h>

#include "reference/algebra.hpp"
#include "reference/eigenpairs.hpp"
#include "reference/expected.hpp"
#include "reference/factors.hpp"
#include "reference/portable/algebra.hpp"
#include "reference/portable/entrywise.hpp"
#include "reference/portable/factors.hpp"
#include "reference/portable/rotations.hpp"
#include "reference/random.hpp"

namespace cuconform::test {
namespace {

class PlainLoops : public testing::TestWithParam<bool> {
 protected:
  Matrix drawn(Index rows, Index cols) {
    Matrix a(rows, cols, GetParam());
    for (double& part : a.parts()) part = random_.uniform();
    return a;
  }

  static void expect_same(const Expression& by_lapack, const Matrix& by_loops) {
    Evaluator evaluate(nullptr);
    const Matrix& want = evaluate(by_lapack);
    EXPECT_LE(norm_1(difference(by_loops, want)), 1e-12 * norm_1(want));
  }

 private:
  Random random_{1, 0, 0};
};

TEST_P(PlainLoops, MultiplyAsBlasDoes) {
  const Matrix a = drawn(40, 30);
  const Matrix b = drawn(30, 20);
  expect_same(Expression(a) * Expression(b), portable::operator*(a, b));
}

TEST_P(PlainLoops, FormQAsLapackDoes) {
  for (const auto [rows, cols, reflectors] : {std::array{9, 6, 6}, {6, 9, 6}, {9, 6, 4}}) {
    const Matrix packed = drawn(rows, cols);
    const Matrix tau = reflector_scalars(packed, reflectors);
    expect_same(q_factor(Expression(packed), Expression(tau)), portable::q_factor(packed, tau));
  }
}

TEST_P(PlainLoops, InvertATriangleAsBlasDoes) {
  const Matrix l = portable::with_unit_diagonal(drawn(9, 9));
  expect_same(lower_inverse(Expression(times(3, l))), portable::lower_inverse(times(3, l)));
}

TEST_P(PlainLoops, FindTheMinorsThatLapackFinds) {
  const double tolerance = limits::definiteness.tolerance(Type::f32);
  // Of rank 4, definite, and indefinite from the second minor on.
  const Matrix thin = drawn(7, 4);
  const Matrix singular = portable::operator*(thin, portable::adjoint(thin));
  const Matrix definite = portable::operator+(singular, Matrix::identity(7));
  Matrix indefinite = definite;
  indefinite.set(1, 1, -1);
  for (const Matrix& a : {singular, definite, indefinite})
    expect_same(cholesky_infos(Expression(a), Type::f32), portable::cholesky_infos(a, tolerance));
  EXPECT_EQ(portable::cholesky_infos(indefinite, tolerance).parts(), std::vector{2.0});
}

INSTANTIATE_TEST_SUITE_P(RealAndComplex, PlainLoops, testing::Bool());

TEST(PortableFunctions, TheLargestEntryAndTheNormKeepNan) {
  for (Index at = 0; at < 3; ++at) {
    const Matrix a = Matrix::of(3, 1, false, [&](Index i, Index) { return i == at ? NAN : 0.0; });
    EXPECT_TRUE(std::isnan(portable::largest_of(a)(0).real())) << at;
    EXPECT_TRUE(std::isnan(portable::euclidean_norm(a)(0).real())) << at;
  }
  EXPECT_EQ(portable::largest_of(portable::stacked(-3, 2))(0), 3.0);
}

}  // namespace
}  // namespace cuconform::test
