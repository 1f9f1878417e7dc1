// The kernels that compute each entry of a matrix from one or two others.
#pragma once

#include "reference/kernels/grid.hpp"

namespace cuconform::kernels {

// From the series of e^x - 1 at a 64th of 2x, since the kernels have no maths library.
inline double hyperbolic_tangent(double x) {
  if (__builtin_fabs(x) > 20) return x > 0 ? 1 : -1;
  double growth = 0;
  for (int power = 16; power > 0; --power) growth = (1 + growth) * x / 32 / power;
  for (int doubling = 0; doubling < 6; ++doubling) growth *= growth + 2;
  return growth / (growth + 2);
}

// Of a and b, which are entries, and of the numbers x and y.
enum class Formula {
  copy,
  sum,
  difference,
  product,
  quotient,  // by a real b; 0 stays 0
  real_part,
  at_least,  // the larger of a and x
  saturated,
  gelu,  // with tanh(x (a + y a³))
  gelu_slope,
  fraction,  // the distance to the nearest integer
  is_zero,
  is_not_positive,
  nan_unless_zero,
  beyond_rounding,  // |a - b| less x (|b| + y)
};

struct Entrywise {
  Grid to;
  Grid first;
  Grid second;
  Formula formula;
  double x;
  double y;

  double gelu(double a) const {
    const double t = hyperbolic_tangent(x * (a + y * a * a * a));
    if (formula == Formula::gelu) return a * (1 + t) / 2;
    return (1 + t + a * (1 - t * t) * x * (1 + 3 * y * a * a)) / 2;
  }

  Number of(Number a, Number b) const {
    const bool is_zero = a.re == 0 && a.im == 0;
    switch (formula) {
      case Formula::copy:
        return a;
      case Formula::sum:
        return a + b;
      case Formula::difference:
        return a - b;
      case Formula::product:
        return a * b;
      case Formula::quotient:
        return is_zero ? a : Number{a.re / b.re, a.im == 0 ? 0 : a.im / b.re};
      case Formula::real_part:
        return {a.re};
      case Formula::at_least:
        return {larger(a.re, x)};
      case Formula::saturated:
        return {a.re > y ? y : larger(a.re, x)};
      case Formula::gelu:
      case Formula::gelu_slope:
        return {gelu(a.re)};
      case Formula::fraction:
        return {a.re - __builtin_rint(a.re), a.im - __builtin_rint(a.im)};
      case Formula::is_zero:
        return {is_zero ? 1.0 : 0.0};
      case Formula::is_not_positive:
        return {a.re > 0 && a.im == 0 ? 0.0 : 1.0};
      case Formula::nan_unless_zero:
        return {is_zero ? 0 : __builtin_nan("")};
      case Formula::beyond_rounding:
        return {larger(length_of(a - b) - x * (length_of(b) + y), 0)};
    }
    return {};
  }

  Index items() const { return to.entries(); }
  void operator()(Index item) const {
    const Place place = to.place_of(item);
    write_entry(to, place, of(read_entry(first, place), read_entry(second, place)));
  }
};

// Where an entry comes from. The names are those of the functions in reference/portable.
enum class Pattern {
  hermitian_from,  // the lower triangle
  symmetric_from,
  with_unit_diagonal,
  in_blocks,
  dealt_to_columns,
  from_bits,
  rows_of,  // as a column of row numbers has them
};

struct Arrange {
  Grid to;
  Grid from;
  Pattern pattern;
  Index block_rows;
  Index block_cols;
  Grid row_numbers;

  Number entry(Place place) const {
    const Index i = place.i;
    const Index j = place.j;
    const bool mirrors = pattern <= Pattern::symmetric_from && i < j;
    if (mirrors) place = {place.member, j, i};
    if (pattern == Pattern::with_unit_diagonal && i == j) return {1};
    if (pattern == Pattern::in_blocks) place = {place.member, i / block_rows, j / block_cols};
    if (pattern == Pattern::dealt_to_columns && i % to.cols != j) return {};
    if (pattern == Pattern::dealt_to_columns) place.j = 0;
    if (pattern == Pattern::from_bits) place.i = i / 8;
    if (pattern == Pattern::rows_of) {
      const double row = read_entry(row_numbers, {place.member, i, 0}).re;
      if (__builtin_isnan(row) != 0) return {row};
      place.i = static_cast<Index>(row);
    }
    const Number value = read_entry(from, place);
    if (pattern == Pattern::from_bits)
      return {static_cast<double>(static_cast<Index>(value.re) >> i % 8 & 1)};
    if (pattern != Pattern::hermitian_from) return value;
    return {value.re, i == j ? 0 : (mirrors ? -1 : 1) * value.im};
  }

  Index items() const { return to.entries(); }
  void operator()(Index item) const {
    const Place place = to.place_of(item);
    write_entry(to, place, entry(place));
  }
};

// The row that the exchanges bring to each place, or NaN if a pivot is out of range.
struct TraceRows {
  Grid to;
  Grid pivots;

  Index items() const { return to.entries(); }
  void operator()(Index item) const {
    const Place place = to.place_of(item);
    Index row = place.i;
    // A later exchange leaves this place alone.
    for (Index step = row < pivots.rows ? row : pivots.rows - 1; step >= 0; --step) {
      const Index other = static_cast<Index>(read_entry(pivots, {place.member, step, 0}).re) - 1;
      if (other < step || other >= to.rows) {
        write_entry(to, place, {__builtin_nan("")});
        return;
      }
      if (row == step || row == other) row = step + other - row;
    }
    write_entry(to, place, {static_cast<double>(row)});
  }
};

}  // namespace cuconform::kernels
