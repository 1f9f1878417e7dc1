#include "reference/packing.hpp"

#include "reference/portable_call.hpp"

namespace cuconform {

Matrix to_band(const Matrix& a, Index kl, Index ku) {
  return Matrix::of(kl + ku + 1, a.cols(), a.complex(), [&](Index diagonal, Index j) {
    const Index i = diagonal + j - ku;
    return i >= 0 && i < a.rows() ? a(i, j) : NAN;
  });
}

Expression from_band(const Expression& band, Index rows, Index ku) {
  return PORTABLE(from_band, band, rows, ku);
}

Matrix to_packed(const Matrix& a, Part uplo) {
  const Index n = a.rows();
  Matrix packed(n * (n + 1) / 2, 1, a.complex());
  for (Index j = 0; j < n; ++j)
    for (auto [i, end] = rows_in(uplo, n, j); i < end; ++i)
      packed.set(portable::packed_position(uplo, n, i, j), 0, a(i, j));
  return packed;
}

Expression to_packed(const Expression& a, Part uplo) {
  return {"to_packed", {a, as_argument(uplo)}, [](Expression::Values v) {
            return to_packed(v[0].get(), as_parameter<Part>(v[1]));
          }};
}

Expression from_packed(const Expression& packed, Index n, Part uplo) {
  return PORTABLE(from_packed, packed, n, uplo);
}

Expression to_bits(const Expression& a, Index bytes) {
  return {"to_bits", {a, bytes}, [](Expression::Values v) {
            const Matrix& x = v[0];
            return Matrix::of(v[1].get().integer(), x.cols(), false, [&](Index byte, Index j) {
              double sum = 0;
              for (int bit = 0; bit < 8 && 8 * byte + bit < x.rows(); ++bit)
                if (x(8 * byte + bit, j).real() > 0) sum += 1 << bit;
              return sum;
            });
          }};
}

Expression from_bits(const Expression& bytes, Index rows) {
  return PORTABLE(from_bits, bytes, rows);
}

Index tiled_rows(Tiling tiling, Index rows) {
  const Index tile = std::array{1, 8, 32}.at(static_cast<std::size_t>(tiling) - 2);
  return std::max<Index>((rows + tile - 1) / tile, 1) * tile * 32;
}

Matrix to_tiles(const Matrix& a, Tiling tiling) {
  Matrix tiles(tiled_rows(tiling, a.rows()), (a.cols() + 31) / 32, a.complex());
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i)
      tiles.set(portable::tiled_position(tiling, i, j), j / 32, a(i, j));
  return tiles;
}

Expression to_tiles(const Expression& a, Tiling tiling) {
  return {"to_tiles", {a, static_cast<int>(tiling)}, [](Expression::Values v) {
            return to_tiles(v[0].get(), as_parameter<Tiling>(v[1]));
          }};
}

Expression from_tiles(const Expression& tiles, Tiling tiling, Index rows, Index cols) {
  return PORTABLE(from_tiles, tiles, static_cast<Index>(tiling), rows, cols);
}

}  // namespace cuconform
