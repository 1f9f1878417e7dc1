#include "reference/factors.hpp"

namespace cuconform {

Matrix cholesky_factor(Matrix a) {
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index k = 0; k < j; ++k) {
      const Scalar factor = std::conj(a(j, k));
      for (Index i = j; i < a.rows(); ++i) a.set(i, j, a(i, j) - a(i, k) * factor);
    }
    const double root = a(j, j).real() > 0 ? std::sqrt(a(j, j).real()) : 0;
    for (Index i = j; i < a.rows(); ++i) a.set(i, j, root > 0 ? a(i, j) / root : 0);
  }
  return mirrored(a, Part::lower);
}

Matrix with_unit_diagonal(const Matrix& cholesky) {
  return Matrix::of(cholesky.rows(), cholesky.cols(), cholesky.complex(), [&](Index i, Index j) {
    const double pivot = cholesky(std::min(i, j), std::min(i, j)).real();
    return pivot > 0 ? cholesky(i, j) / pivot : Scalar(i == j ? 1 : 0);
  });
}

int factor_without_pivots(Matrix& a) {
  for (Index k = 0; k < std::min(a.rows(), a.cols()); ++k) {
    if (a(k, k) == 0.0) return static_cast<int>(k + 1);
    for (Index i = k + 1; i < a.rows(); ++i) a.set(i, k, a(i, k) / a(k, k));
    for (Index j = k + 1; j < a.cols(); ++j)
      for (Index i = k + 1; i < a.rows(); ++i) a.set(i, j, a(i, j) - a(i, k) * a(k, j));
  }
  return 0;
}

Matrix reflector_scalars(const Matrix& packed, Index count) {
  return Matrix::of(count, 1, packed.complex(), [&](Index j, Index) {
    double squares = 1;
    for (Index i = j + 1; i < packed.rows(); ++i)
      squares +=
          packed(i, j).real() * packed(i, j).real() + packed(i, j).imag() * packed(i, j).imag();
    // LAPACK gives the identity for a column that is already reduced.
    if (squares == 1 && j % 2 == 0) return Scalar(0);
    return (packed.complex() ? Scalar(1.6, 0.8) : Scalar(2)) / squares;
  });
}

}  // namespace cuconform
