// Eigenvalues in the order, and eigenvectors in the form, in which they can be compared.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

// The consecutive `values`, as many as `like` has, that differ least from those.
inline Matrix closest_run(const Matrix& values, const Matrix& like) {
  const auto run = [&](Index first) { return submatrix(values, first, 0, like.rows(), 1); };
  Index best = 0;
  double least = HUGE_VAL;
  for (Index first = 0; first + like.rows() <= values.rows(); ++first)
    if (const double error = largest_modulus(difference(run(first), like)); error < least) {
      best = first;
      least = error;
    }
  return run(best);
}

// `values` in the order of `like`: each of those takes the nearest that is left.
inline Matrix matched(const Matrix& values, const Matrix& like) {
  Matrix found = values;
  for (Index i = 0; i < found.rows(); ++i)
    for (Index other = i + 1; other < found.rows(); ++other)
      if (const Scalar best = found(i); modulus(found(other) - like(i)) < modulus(best - like(i))) {
        found.set(i, 0, found(other));
        found.set(other, 0, best);
      }
  return found;
}

// From all the real parts, followed by all the imaginary ones.
inline Matrix complex_from(const Matrix& parts) {
  const Index n = parts.rows() / 2;
  return Matrix::of(n, 1, true,
                    [&](Index i, Index) { return Scalar(parts(i).real(), parts(n + i).real()); });
}

// The eigenvectors of a real matrix, of which a conjugate pair shares two columns.
inline Matrix unpacked_vectors(const Matrix& packed, const Matrix& values) {
  Matrix vectors = as_complex(packed);
  for (Index j = 0; j + 1 < packed.cols(); ++j) {
    if (values(j).imag() == 0) continue;
    for (Index i = 0; i < packed.rows(); ++i) {
      vectors.set(i, j, {packed(i, j).real(), packed(i, j + 1).real()});
      vectors.set(i, j + 1, std::conj(vectors(i, j)));
    }
    ++j;
  }
  return vectors;
}

// For each column, its largest real entry over its largest entry.
inline Matrix largest_real_share(const Matrix& vectors) {
  return Matrix::of(vectors.cols(), 1, false, [&](Index j, Index) {
    double largest = 0;
    double real = 0;
    for (Index i = 0; i < vectors.rows(); ++i) {
      largest = max_or_nan(largest, modulus(vectors(i, j)));
      if (vectors(i, j).imag() == 0) real = std::max(real, modulus(vectors(i, j)));
    }
    return real / largest;
  });
}

}  // namespace cuconform::portable
