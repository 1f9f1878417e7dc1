// A batch of matrices in a device's memory, as the kernels read and write it.
#pragma once

#include "reference/kernels/element.hpp"

namespace cuconform {

struct Place {
  Index member;
  Index i;
  Index j;
};

struct Grid {
  char* data = nullptr;  // without any, every entry is `constant`
  Type type = Type::f64;
  Index rows = 1;
  Index cols = 1;
  Index members = 1;
  // In bytes. A step of 0 repeats an entry.
  Index row_step = 0;
  Index col_step = 0;
  Index member_step = 0;
  Part part = Part::all;  // the rest reads as zero
  bool conjugated = false;
  bool absolute = false;  // it reads as |re| + |im|
  double constant = 0;

  Index entries() const { return rows * cols * members; }
  Place place_of(Index entry) const {
    const Index column = entry / rows;
    const Index member = column / cols;
    return {member, entry - column * rows, column - member * cols};
  }
  char* at(Place place) const {
    return data + place.member * member_step + place.i * row_step + place.j * col_step;
  }
};

inline Number operator+(Number a, Number b) { return {a.re + b.re, a.im + b.im}; }
inline Number operator-(Number a, Number b) { return {a.re - b.re, a.im - b.im}; }
inline Number operator*(Number a, Number b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// The larger, or NaN if either is.
inline double larger(double a, double b) { return a >= b || __builtin_isnan(a) != 0 ? a : b; }

// Scaled, so that the squares neither overflow nor vanish.
inline double length_of(Number z) {
  const double x = __builtin_fabs(z.re);
  const double y = __builtin_fabs(z.im);
  if (y == 0) return x;
  const double longer = larger(x, y);
  const double share = (x < y ? x : y) / longer;
  return longer * __builtin_sqrt(1 + share * share);
}

// Calls `use` with the address as a pointer to the type's parts, and says whether there are two.
template <class Use>
inline void as_parts(Type type, char* address, Use use) {
  switch (type) {
    case Type::f64:
    case Type::c64:
      use(reinterpret_cast<double*>(address), type == Type::c64);
      break;
    case Type::f32:
    case Type::c32:
      use(reinterpret_cast<float*>(address), type == Type::c32);
      break;
    case Type::i8:
    case Type::ci8:
      use(reinterpret_cast<int8_t*>(address), type == Type::ci8);
      break;
    case Type::f16:
      use(reinterpret_cast<Half*>(address), false);
      break;
    case Type::bf16:
      use(reinterpret_cast<Bfloat16*>(address), false);
      break;
    case Type::e4m3:
      use(reinterpret_cast<Float8E4M3*>(address), false);
      break;
    case Type::e5m2:
      use(reinterpret_cast<Float8E5M2*>(address), false);
      break;
    case Type::u8:
      use(reinterpret_cast<uint8_t*>(address), false);
      break;
    case Type::i32:
      use(reinterpret_cast<int32_t*>(address), false);
      break;
    case Type::i64:
      use(reinterpret_cast<int64_t*>(address), false);
      break;
  }
}

inline Number read_entry(const Grid& grid, Place place) {
  if (!is_in(grid.part, place.i, place.j)) return {};
  Number value{grid.constant};
  if (grid.data != nullptr)
    as_parts(grid.type, grid.at(place), [&](const auto* parts, bool complex) {
      value = {static_cast<double>(parts[0]), complex ? static_cast<double>(parts[1]) : 0};
    });
  if (grid.absolute) return {__builtin_fabs(value.re) + __builtin_fabs(value.im)};
  return {value.re, grid.conjugated ? -value.im : value.im};
}

// To a grid in double precision.
inline void write_entry(const Grid& grid, Place place, Number value) {
  auto* const parts = reinterpret_cast<double*>(grid.at(place));
  parts[0] = value.re;
  if (grid.type == Type::c64) parts[1] = value.im;
}

}  // namespace cuconform
