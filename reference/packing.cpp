#include "reference/packing.hpp"

#include "reference/algebra.hpp"
#include "reference/view.hpp"

namespace cuconform {
namespace {

Index packed_position(Part uplo, Index n, Index i, Index j) {
  return i + j * (uplo == Part::upper ? j + 1 : 2 * n - j - 1) / 2;
}

// Within the group of 32 columns.
Index tiled_position(Tiling tiling, Index i, Index j) {
  j %= 32;
  if (tiling == Tiling::col32) return i * 32 + j;
  if (tiling == Tiling::col4_4r2_8c)
    return i / 8 * 256 + i % 2 * 128 + j / 4 * 16 + i % 8 / 2 * 4 + j % 4;
  return i / 32 * 1024 + (i % 8 / 2 * 8 + i % 32 / 8 * 2 + i % 2) * 32 + j;
}

template <class Option>
Option option_in(const Matrix& number) {
  return static_cast<Option>(number.integer());
}

}  // namespace

Matrix to_band(const Matrix& a, Index kl, Index ku) {
  return Matrix::of(kl + ku + 1, a.cols(), a.complex(), [&](Index diagonal, Index j) {
    const Index i = diagonal + j - ku;
    return i >= 0 && i < a.rows() ? a(i, j) : NAN;
  });
}

Expression from_band(const Expression& band, Index rows, Index ku) {
  return {"from_band", {band, rows, ku}, [](Expression::Values v) {
            const Matrix& x = v[0];
            return Matrix::of(v[1].get().integer(), x.cols(), x.complex(), [&](Index i, Index j) {
              const Index diagonal = v[2].get().integer() + i - j;
              return diagonal >= 0 && diagonal < x.rows() ? x(diagonal, j) : 0;
            });
          }};
}

Matrix to_packed(const Matrix& a, Part uplo) {
  const Index n = a.rows();
  Matrix packed(n * (n + 1) / 2, 1, a.complex());
  for (Index j = 0; j < n; ++j)
    for (auto [i, end] = rows_in(uplo, n, j); i < end; ++i)
      packed.set(packed_position(uplo, n, i, j), 0, a(i, j));
  return packed;
}

Expression to_packed(const Expression& a, Part uplo) {
  return {"to_packed", {a, triangle_option(uplo)}, [](Expression::Values v) {
            return to_packed(v[0].get(), option_in<Part>(v[1]));
          }};
}

Expression from_packed(const Expression& packed, Index n, Part uplo) {
  return {"from_packed", {packed, n, triangle_option(uplo)}, [](Expression::Values v) {
            const Index order = v[1].get().integer();
            const auto part = option_in<Part>(v[2]);
            return Matrix::of(order, order, v[0].get().complex(), [&](Index i, Index j) {
              const bool stored = part == Part::lower ? i >= j : i <= j;
              return stored ? v[0](packed_position(part, order, i, j)) : 0;
            });
          }};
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
  return {"from_bits", {bytes, rows}, [](Expression::Values v) {
            const Matrix& x = v[0];
            return Matrix::of(v[1].get().integer(), x.cols(), false, [&](Index i, Index j) {
              return static_cast<double>(x.integer(i / 8 + j * x.rows()) >> i % 8 & 1);
            });
          }};
}

Index tiled_rows(Tiling tiling, Index rows) {
  const Index tile = std::array{1, 8, 32}.at(static_cast<std::size_t>(tiling) - 2);
  return std::max<Index>((rows + tile - 1) / tile, 1) * tile * 32;
}

Matrix to_tiles(const Matrix& a, Tiling tiling) {
  Matrix tiles(tiled_rows(tiling, a.rows()), (a.cols() + 31) / 32, a.complex());
  for (Index j = 0; j < a.cols(); ++j)
    for (Index i = 0; i < a.rows(); ++i) tiles.set(tiled_position(tiling, i, j), j / 32, a(i, j));
  return tiles;
}

Expression to_tiles(const Expression& a, Tiling tiling) {
  return {"to_tiles", {a, static_cast<int>(tiling)}, [](Expression::Values v) {
            return to_tiles(v[0].get(), option_in<Tiling>(v[1]));
          }};
}

Expression from_tiles(const Expression& tiles, Tiling tiling, Index rows, Index cols) {
  return {"from_tiles", {tiles, static_cast<int>(tiling), rows, cols}, [](Expression::Values v) {
            return Matrix::of(v[2].get().integer(), v[3].get().integer(), v[0].get().complex(),
                              [&](Index i, Index j) {
                                return v[0](tiled_position(option_in<Tiling>(v[1]), i, j), j / 32);
                              });
          }};
}

}  // namespace cuconform
