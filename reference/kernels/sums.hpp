// The kernels that add up terms. Each item has its own, in a fixed order.
#pragma once

#include "reference/kernels/grid.hpp"

namespace cuconform::kernels {

enum class Total { sum, sum_of_moduli, largest_modulus };

// Row i of the result takes every `to.rows`-th entry of a column, from entry i on.
struct Reduce {
  Grid to;
  Grid from;
  Total total;

  Index items() const { return to.entries(); }
  void operator()(Index item) const {
    const Place place = to.place_of(item);
    Number result;
    for (Index i = place.i; i < from.rows; i += to.rows) {
      const Number entry = read_entry(from, {place.member, i, place.j});
      const Number term = total == Total::sum ? entry : Number{length_of(entry)};
      result = total == Total::largest_modulus ? Number{larger(result.re, term.re)} : result + term;
    }
    write_entry(to, place, result);
  }
};

// A product of plain matrices in double precision. An item keeps a tile of the result in registers.
// The sums are cut into `splits` parts, whose results lie side by side.
template <bool complex>
struct Multiply {
  static constexpr Index tile_rows = 4;
  static constexpr Index tile_cols = complex ? 4 : 8;

  Grid to;
  Grid a;
  Grid b;
  Index splits;

  // Neighbouring items take neighbouring rows, and the same columns.
  Index lanes() const {
    return a.rows < 32 * tile_rows ? (a.rows + tile_rows - 1) / tile_rows : 32;
  }
  Index tiles_down() const { return (a.rows + lanes() * tile_rows - 1) / (lanes() * tile_rows); }
  Index tiles_across() const { return (b.cols + tile_cols - 1) / tile_cols; }
  Index items() const { return lanes() * tiles_across() * tiles_down() * splits * to.members; }

  static Number entry(const char* address) {
    const auto* const parts = reinterpret_cast<const double*>(address);
    return {parts[0], complex ? parts[1] : 0};
  }

  static void add_term(Number& sum, Number x, Number y) {
#ifdef __CUDA_ARCH__
#pragma clang fp contract(fast)
#endif
    sum.re = sum.re + x.re * y.re;
    if (!complex) return;
    sum.re = sum.re - x.im * y.im;
    sum.im = sum.im + x.re * y.im + x.im * y.re;
  }

  // NOLINTBEGIN(modernize-avoid-c-arrays,modernize-loop-convert): there is no std::array here
  void operator()(Index item) const {
    const auto digit = [&](Index base) {
      const Index rest = item % base;
      item /= base;
      return rest;
    };
    const Index lane = digit(lanes());
    const Index first_col = digit(tiles_across()) * tile_cols;
    const Index first_row = digit(tiles_down()) * lanes() * tile_rows + lane;
    const Index split = digit(splits);
    const Index member = item;

    // Past an edge, the first row or column stands in, and its sums are dropped.
    const char* rows[tile_rows];
    const char* cols[tile_cols];
    for (Index r = 0; r < tile_rows; ++r)
      rows[r] = a.at({member, first_row + r * lanes() < a.rows ? first_row + r * lanes() : 0, 0});
    for (Index c = 0; c < tile_cols; ++c)
      cols[c] = b.at({member, 0, first_col + c < b.cols ? first_col + c : 0});

    Number sums[tile_rows][tile_cols];
    const Index end = a.cols * (split + 1) / splits;
    for (Index k = a.cols * split / splits; k < end; ++k)
      for (Index c = 0; c < tile_cols; ++c)
        for (Index r = 0; r < tile_rows; ++r)
          add_term(sums[r][c], entry(rows[r] + k * a.col_step), entry(cols[c] + k * b.row_step));

#pragma GCC unroll 8
    for (Index c = 0; c < tile_cols; ++c)
#pragma GCC unroll 4
      for (Index r = 0; r < tile_rows; ++r)
        if (const Index i = first_row + r * lanes(); i < a.rows && first_col + c < b.cols)
          write_entry(to, {member, i, split * b.cols + first_col + c}, sums[r][c]);
  }
  // NOLINTEND(modernize-avoid-c-arrays,modernize-loop-convert)
};

using MultiplyReal = Multiply<false>;
using MultiplyComplex = Multiply<true>;

// The T with which reflectors make I - V T Vᴴ, as in larft, from Vᴴ V. An item makes a row.
struct BlockReflector {
  Grid to;
  Grid gram;
  Grid tau;

  Index items() const { return to.rows * to.members; }
  void operator()(Index item) const {
    const Index member = item / to.rows;
    const Index i = item % to.rows;
    for (Index j = 0; j < to.cols; ++j) {
      Number factor{i == j ? 1.0 : 0.0};
      for (Index l = i; l < j; ++l)
        factor = factor - read_entry(to, {member, i, l}) * read_entry(gram, {member, l, j});
      write_entry(to, {member, i, j}, factor * read_entry(tau, {member, j, 0}));
    }
  }
};

}  // namespace cuconform::kernels
