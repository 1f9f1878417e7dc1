#include "reference/spectra.hpp"

namespace cuconform {
namespace {

void rotate_columns(Matrix& a, Index p, Index q, Random& random) {
  const double x = random.uniform();
  const double y = random.uniform();
  const double z = a.complex() ? random.uniform() : 0;
  const double length = std::sqrt(x * x + y * y + z * z);
  const double cosine = x / length;
  const Scalar sine(y / length, z / length);
  for (Index i = 0; i < a.rows(); ++i) {
    const Scalar left = a(i, p);
    const Scalar right = a(i, q);
    a.set(i, p, cosine * left + sine * right);
    a.set(i, q, cosine * right - std::conj(sine) * left);
  }
}

// Multiplies by a random unitary matrix. Rotations at doubling distances mix every column with
// every other in O(n² log n), where a product of n reflectors would take O(n³) without BLAS.
void mix_columns(Matrix& a, Random random) {
  for (Index distance = 1; distance < a.cols(); distance *= 2)
    for (Index p = 0; p < a.cols(); ++p) rotate_columns(a, p, (p + distance) % a.cols(), random);
}

}  // namespace

Matrix with_spectrum(std::span<const double> values, const Request& request, Random& random) {
  Matrix a(request.cols, request.rows, is_complex(request.type));
  for (Index i = 0; i < std::ssize(values); ++i) {
    const bool negated = request.structure == Structure::hermitian && random.below(2) == 1;
    a.set(i, i, negated ? -values[i] : values[i]);
  }
  const Random left(random.bits(), 0, 0);
  const Random right = request.structure == Structure::general ? Random(random.bits(), 0, 0) : left;
  mix_columns(a, left);
  a = apply(Op::adjoint, a);
  mix_columns(a, right);
  return a;
}

}  // namespace cuconform
