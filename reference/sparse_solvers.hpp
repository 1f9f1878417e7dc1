// What the sparse solvers compute, on the same matrix made dense.
#pragma once

#include "reference/view.hpp"

namespace cuconform {

enum class Factorisation { lu, qr, cholesky };

// By LAPACK, in x's type. Gives the first pivot that is not above `tolerance` and leaves x alone,
// or gives -1.
int solve_or_report(Factorisation method, const Matrix& a, const Matrix& b, double tolerance,
                    const View& x);

// A(rows, :) = (L + I) U, by LAPACK.
struct PivotedLu {
  Matrix rows;
  Matrix l;
  Matrix u;
};
PivotedLu pivoted_lu(const Matrix& a, Type type);

// Of a real matrix, in plain arithmetic, so that it may serve as an input. A pivot that is not
// above `zero` is replaced by `boost`.
struct UnpivotedLu {
  Matrix packed;
  Matrix factored;  // what L U equals: A, changed on its diagonal by the boosts
  Index first_boosted = -1;
};
UnpivotedLu unpivoted_lu(const Matrix& a, double zero, double boost);

// pinv(A) b from the largest `rank` singular values, and the length of b - A x.
struct LeastNorm {
  Matrix x;
  double residual;
};
LeastNorm least_norm(const Matrix& a, const Matrix& b, Index rank);

Matrix minus_shift(Matrix a, Scalar shift);

// (A - shift I)^-steps x, at unit length, and its Rayleigh quotient.
struct Eigenpair {
  Scalar value;
  Matrix vector;
};
Eigenpair inverse_iteration(const Matrix& a, Scalar shift, Matrix x, Index steps);

Index count_inside(const Matrix& values, Scalar left_bottom, Scalar right_top);

}  // namespace cuconform
