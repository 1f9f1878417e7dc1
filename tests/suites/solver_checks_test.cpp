// Wrong answers that are consistent in themselves, which a check of the residual alone would pass.
#include <gmock/gmock.h>

#include "tests/support/host_case.hpp"

namespace cuconform::test {
namespace {

void change(HostCase& c, std::string_view name, const std::function<Matrix(const Matrix&)>& how) {
  const auto operand =
      std::ranges::find(c.record.operands, name, &OperandRecord::name) - c.record.operands.begin();
  const View view = c.image.view(c.after.data(), operand, 0);
  view.store(how(view.load()));
}

Matrix first_twice(const Matrix& a) {
  return Matrix::of(a.rows(), a.cols(), a.complex(), [&](Index i, Index j) {
    return a.cols() == 1 ? a(i == 1 ? 0 : i) : a(i, j == 1 ? 0 : j);
  });
}

TEST(SolverChecks, APartialEigensolverMayNotLeaveOneOut) {
  for (const char* id : {"cusolverDnDsyevdx/n=9,range=value_middle",
                         "cusolverDnZhegvdx/n=9,range=index_low,itype=2"}) {
    HostCase c(id);
    ASSERT_EQ(c.failed_check(0), "");
    change(c, "meig", [](const Matrix& found) { return Matrix::scalar(found(0) - 1.0); });
    EXPECT_EQ(c.failed_check(0), "count") << id;
  }
}

TEST(SolverChecks, EigenvaluesCloserThanTheirErrorsStillMatch) {
  EXPECT_EQ(HostCase("cusolverDnCheevdx/n=128,range=value_low,matrix=minij").failed_check(0), "");
}

TEST(SolverChecks, GeevMayNotGiveAnEigenpairTwice) {
  HostCase c("cusolverDnXgeev/n=6,type=Z");
  change(c, "W", first_twice);
  change(c, "VR", first_twice);
  EXPECT_EQ(c.failed_check(0), "eigenvalues");
}

// LAPACK's own residuals for these exceed the limit unless they are measured after balancing.
TEST(SolverChecks, GeevMayBalanceAGradedMatrixButNotSpoilItsVectors) {
  for (const std::string axes : {"n=13,type=D,matrix=graded_rows,seed=20270415",
                                 "n=4,type=D,matrix=graded_rows,seed=3094"}) {
    HostCase c("cusolverDnXgeev/" + axes);
    EXPECT_EQ(c.failed_check(0), "") << axes;
    change(c, "VR", [](Matrix v) {
      v.set(0, 1, v(0, 1) + 1e-9);
      return v;
    });
    EXPECT_EQ(c.failed_check(0), "residual") << axes;
  }
}

TEST(SolverChecks, AMemberThatFailsTwoChecksOfOneNameCountsOnce) {
  HostCase c("cusolverDnDgesvdaStridedBatched/m=5,n=3,batch=2");
  change(c, "info", [](const Matrix&) { return Matrix::scalar(9); });
  Outcome outcome;
  check_members(c.record, c.image, c.before.data(), c.after.data(), 0, outcome);
  ASSERT_EQ(outcome.failures.size(), 1);
  EXPECT_EQ(outcome.failures[0].members, 1);
}

TEST(SolverChecks, VectorsOfOneSideMustBeSingularVectors) {
  HostCase c("cusolverDnDgesvd/m=6,n=6,jobvt=N");
  change(c, "U", [](const Matrix& u) { return flipped(u); });
  EXPECT_EQ(c.failed_check(0), "residual");
}

// The check that fails if gesvdp shifts the singular values, and reports it, by these shares of the
// largest.
std::string failed_by_shift(const std::string& id, double shift, double reported) {
  HostCase c(id);
  double largest = 0;
  change(c, "S", [&](const Matrix& s) {
    largest = s(0).real();
    return Matrix::of(s.rows(), 1, false, [&](Index i, Index) { return s(i) + shift * largest; });
  });
  change(c, "h_err_sigma", [&](const Matrix&) { return Matrix::scalar(reported * largest); });
  return std::string(c.failed_check(0));
}

TEST(SolverChecks, ThePerturbationOfGesvdpIsInTheUnitsOfTheMatrix) {
  for (const std::string scale : {"one", "tiny", "root_tiny", "root_huge", "huge"}) {
    SCOPED_TRACE(scale);
    const std::string id =
        "cusolverDnXgesvdp/m=13,n=13,type=D,matrix=steep,seed=19000,scale=" + scale;
    const double seen_on_an_h100 = 1000 * ulp_of(Type::f64);
    EXPECT_EQ(failed_by_shift(id, seen_on_an_h100, seen_on_an_h100), "");
    EXPECT_EQ(failed_by_shift(id, seen_on_an_h100, 0), "singular-values");
    EXPECT_EQ(failed_by_shift(id, 1e-6, 1e-9), "singular-values");
    EXPECT_EQ(failed_by_shift(id, 0.009, 0.009), "");
    EXPECT_EQ(failed_by_shift(id, 0.011, 0.011), "perturbation");
  }
}

TEST(SolverChecks, ThePolarFactorMustBeDefinite) {
  HostCase c("cusolverDnXpolar/m=6,n=4,type=D");
  for (const char* name : {"A", "H"}) change(c, name, [](const Matrix& a) { return times(-1, a); });
  EXPECT_EQ(c.failed_check(0), "definite");
}

TEST(SolverChecks, ARandomisedSvdIsExactWithinItsRank) {
  HostCase c("cusolverDnXgesvdr/m=20,n=20,type=D,matrix=rank_3");
  change(c, "S", [](const Matrix& s) { return times(1 + 1e-9, s); });
  EXPECT_EQ(c.failed_check(0), "singular-values");
}

TEST(SolverChecks, ARandomisedSvdFindsAShareOfEachValueAndNoMore) {
  for (const auto& [factor, failed] :
       {std::pair{0.7, ""}, {0.1, "singular-values"}, {1.01, "singular-values"}}) {
    HostCase c("cusolverDnXgesvdr/m=33,n=33,jobu=N,jobv=N");
    change(c, "S", [by = factor](const Matrix& s) { return times(by, s); });
    EXPECT_EQ(c.failed_check(0), failed) << factor;
  }
}

TEST(SolverChecks, AnIllConditionedBExcusesNeitherValuesNorVectors) {
  for (const std::string itype : {"1", "2", "3"})
    for (const auto& [output, failed] : {std::pair{"W", "eigenvalues"}, {"A", "orthogonality"}}) {
      HostCase c("cusolverDnSsygvd/n=32,matrix_b=cond_max,itype=" + itype);
      ASSERT_EQ(c.failed_check(0), "");
      change(c, output, [](const Matrix& a) { return times(0.5, a); });
      EXPECT_EQ(c.failed_check(0), failed) << itype;
    }
}

TEST(SolverChecks, ASolveIsJudgedWithoutTheOrderAsLapackDoes) {
  for (const char* id :
       {"cusolverDnSgetrs/n=50,nrhs=2,matrix=cond_2", "cusolverDnSpotrs/n=50,nrhs=2"}) {
    HostCase c(id);
    ASSERT_EQ(c.failed_check(0), "");
    change(c, "B", [](const Matrix& x) { return times(1 + 3e-5, x); });
    EXPECT_EQ(c.failed_check(0), "residual") << id;
  }
}

TEST(SolverChecks, InverseIterationMayStopAtAnotherEigenpairOnlyIfItStartsThere) {
  HostCase c("cusolverSpScsreigvsi/n=2,tol=coarse,pattern=diagonal,base=1,at=1,seed=3000");
  const auto answer = [&](const char* name, const std::vector<double>& values) {
    change(c, name, [&](const Matrix&) { return Matrix::column(values); });
  };
  answer("mu", {-2.0850079});
  answer("x", {-0.99993672, 0.01125013});  // x0, at unit length
  EXPECT_EQ(c.failed_check(0), "");
  answer("x", {1, 0});
  EXPECT_EQ(c.failed_check(0), "eigenvalue");
}

TEST(SolverChecks, JacobisToleranceLeavesTheLimitOfTheRatioAsItIs) {
  const Limit loose = limits::with_tolerance(limits::svd, 1e-3, Type::f64);
  EXPECT_EQ(loose.threshold, limits::svd.threshold);
  EXPECT_DOUBLE_EQ(loose.tolerance(Type::f64), limits::svd.tolerance(Type::f64) + 1e-3);
}

TEST(SolverChecks, JacobisToleranceAllowsThatMuchAndNoMore) {
  for (const auto& [error, failed] : {std::pair{1e-4, ""}, {1e-2, "eigenvalues"}}) {
    HostCase c("cusolverDnDsyevj/n=4,tol=12");
    change(c, "W", [factor = 1 + error](const Matrix& w) { return times(factor, w); });
    EXPECT_EQ(c.failed_check(0), failed);
  }
}

}  // namespace
}  // namespace cuconform::test
