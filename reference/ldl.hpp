// Bunch and Kaufman's L D Lᵀ or U D Uᵀ, packed as LAPACK's sytrf and hetrf leave it.
#pragma once

#include "reference/expression.hpp"
#include "reference/random.hpp"

namespace cuconform {

Expression ldl_product(const Expression& packed, const Expression& pivots, Part uplo,
                       bool hermitian);
Expression ldl_infos(const Expression& packed, const Expression& pivots);
// Those that exchange nothing.
Expression no_pivots(Index n);

// Exchanges and 2×2 blocks at random.
Matrix random_ldl_pivots(Index n, Part uplo, Random& random);
// Well-conditioned factors for those pivots, with L's entries in proportion to these.
Matrix ldl_factors(const Matrix& entries, const Matrix& pivots, Part uplo, bool hermitian,
                   double scale, Random& random);

}  // namespace cuconform
