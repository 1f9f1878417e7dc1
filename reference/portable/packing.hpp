// The ways in which BLAS and cuBLASLt store a matrix, other than column by column.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

inline Matrix from_band(const Matrix& band, Index rows, Index ku) {
  return Matrix::of(rows, band.cols(), band.complex(), [&](Index i, Index j) {
    const Index diagonal = ku + i - j;
    return diagonal >= 0 && diagonal < band.rows() ? band(diagonal, j) : 0;
  });
}

inline Index packed_position(Part uplo, Index n, Index i, Index j) {
  return i + j * (uplo == Part::upper ? j + 1 : 2 * n - j - 1) / 2;
}

// With zero in the other triangle.
inline Matrix from_packed(const Matrix& packed, Index n, Part uplo) {
  return Matrix::of(n, n, packed.complex(), [&](Index i, Index j) {
    return is_in(uplo, i, j) ? packed(packed_position(uplo, n, i, j)) : 0;
  });
}

// Eight rows to a byte, the first in its lowest bit.
inline Matrix from_bits(const Matrix& bytes, Index rows) {
  return Matrix::of(rows, bytes.cols(), false, [&](Index i, Index j) {
    return static_cast<double>(bytes.integer(i / 8 + j * bytes.rows()) >> i % 8 & 1);
  });
}

// The tiled orders of cublasLtOrder_t, by its numbers. A column holds 32 of the matrix.
enum class Tiling { col32 = 2, col4_4r2_8c, col32_2r_4r4 };

// Within the group of 32 columns.
inline Index tiled_position(Tiling tiling, Index i, Index j) {
  j %= 32;
  if (tiling == Tiling::col32) return i * 32 + j;
  if (tiling == Tiling::col4_4r2_8c)
    return i / 8 * 256 + i % 2 * 128 + j / 4 * 16 + i % 8 / 2 * 4 + j % 4;
  return i / 32 * 1024 + (i % 8 / 2 * 8 + i % 32 / 8 * 2 + i % 2) * 32 + j;
}

inline Matrix from_tiles(const Matrix& tiles, Index tiling, Index rows, Index cols) {
  return Matrix::of(rows, cols, tiles.complex(), [&](Index i, Index j) {
    return tiles(tiled_position(static_cast<Tiling>(tiling), i, j), j / 32);
  });
}

}  // namespace cuconform::portable
