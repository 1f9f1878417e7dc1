// The ways in which BLAS and cuBLASLt store a matrix, other than column by column.
#pragma once

#include "reference/expression.hpp"
#include "reference/portable/packing.hpp"

namespace cuconform {

// Diagonal by diagonal, with NaN in the corners that stand for nothing.
Matrix to_band(const Matrix& a, Index kl, Index ku);
Expression from_band(const Expression& band, Index rows, Index ku);

Matrix to_packed(const Matrix& a, Part uplo);
Expression to_packed(const Expression& a, Part uplo);
Expression from_packed(const Expression& packed, Index n, Part uplo);

// Eight rows to a byte, the first in its lowest bit: 1 where an entry is above zero.
Expression to_bits(const Expression& a, Index bytes);
Expression from_bits(const Expression& bytes, Index rows);

using portable::Tiling;
Index tiled_rows(Tiling tiling, Index rows);
Matrix to_tiles(const Matrix& a, Tiling tiling);
Expression to_tiles(const Expression& a, Tiling tiling);
Expression from_tiles(const Expression& tiles, Tiling tiling, Index rows, Index cols);

}  // namespace cuconform
