#include "reference/ldl.hpp"

#include "reference/portable/ldl.hpp"
#include "reference/portable_call.hpp"

namespace cuconform {

Expression ldl_product(const Expression& packed, const Expression& pivots, Part uplo,
                       bool hermitian) {
  return PORTABLE(ldl_product, packed, pivots, uplo, static_cast<Index>(hermitian));
}

Expression ldl_infos(const Expression& packed, const Expression& pivots) {
  return PORTABLE(ldl_infos, packed, pivots);
}

Expression no_pivots(Index n) {
  return {"no_pivots", {n}, [](Expression::Values v) {
            return Matrix::of(v[0].get().integer(), 1, false,
                              [](Index i, Index) { return static_cast<double>(i + 1); });
          }};
}

Matrix random_ldl_pivots(Index n, Part uplo, Random& random) {
  Matrix pivots(n, 1);
  for (Index i = 0; i < n; ++i) {
    const bool pair = i + 1 < n && random.below(3) == 0;
    const Index last = pair ? i + 1 : i;
    const auto other = static_cast<double>(last + 1 + random.below(n - last));
    if (pair) pivots.set(i++, 0, -other);
    pivots.set(i, 0, pair ? -other : other);
  }
  return uplo == Part::lower ? pivots : portable::flipped_pivots(pivots);
}

Matrix ldl_factors(const Matrix& entries, const Matrix& pivots, Part uplo, bool hermitian,
                   double scale, Random& random) {
  if (uplo == Part::upper)
    return flipped(ldl_factors(flipped(entries), portable::flipped_pivots(pivots), Part::lower,
                               hermitian, scale, random));
  Matrix packed = times(1 / (1 + norm_frobenius(entries)), entries);
  const auto draw = [&](Index i, Index j, double size) {
    const double real = random.uniform() + (random.below(2) == 0 ? size : -size);
    const double imaginary = random.uniform();
    packed.set(i, j, scale * Scalar(real, hermitian && i == j ? 0 : imaginary));
  };
  for (Index i = 0; i < packed.rows(); ++i) {
    draw(i, i, pivots.integer(i) > 0 ? 2 : 0);
    if (pivots.integer(i) > 0) continue;
    draw(i + 1, i, 4);
    ++i;
    draw(i, i, 0);
  }
  return packed;
}

}  // namespace cuconform
