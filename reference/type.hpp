// Element types are run-time data, so one family body serves them all.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <string_view>
#include <utility>

#include "reference/kernels/element.hpp"

namespace cuconform {

using Scalar = std::complex<double>;

struct Format {
  Index bytes;
  int digits;        // bits of the significand, the hidden one included
  int min_exponent;  // of the smallest normal number; 0 for an integer
  Type real;
};

inline constexpr std::array<Format, 13> type_formats{{{2, 11, -14, Type::f16},
                                                      {4, 24, -126, Type::f32},
                                                      {8, 53, -1022, Type::f64},
                                                      {8, 24, -126, Type::f32},
                                                      {16, 53, -1022, Type::f64},
                                                      {4, 31, 0, Type::i32},
                                                      {8, 63, 0, Type::i64},
                                                      {2, 8, -126, Type::bf16},
                                                      {1, 4, -6, Type::e4m3},
                                                      {1, 3, -14, Type::e5m2},
                                                      {1, 7, 0, Type::i8},
                                                      {1, 8, 0, Type::u8},
                                                      {2, 7, 0, Type::i8}}};

constexpr Format format_of(Type type) { return type_formats.at(static_cast<std::size_t>(type)); }

constexpr Index size_of(Type type) { return format_of(type).bytes; }
constexpr Type real_of(Type type) { return format_of(type).real; }
constexpr bool is_complex(Type type) { return real_of(type) != type; }
constexpr bool is_integer(Type type) { return format_of(type).min_exponent == 0; }
constexpr Type complex_of(Type type) { return real_of(type) == Type::f64 ? Type::c64 : Type::c32; }

// The narrowest of BLAS's four types that holds every value of this one.
constexpr Type blas_type_of(Type type) {
  const Type real = format_of(type).digits > format_of(Type::f32).digits ? Type::f64 : Type::f32;
  return is_complex(type) ? complex_of(real) : real;
}

// As NumPy and ml_dtypes call it.
constexpr std::string_view name_of(Type type) {
  return std::array{"float16", "float32", "float64",     "complex64",     "complex128",
                    "int32",   "int64",   "bfloat16",    "float8_e4m3fn", "float8_e5m2",
                    "int8",    "uint8",   "complex int8"}
      .at(static_cast<std::size_t>(type));
}

// The spacing of numbers at 1, which LAPACK calls Precision.
inline double ulp_of(Type type) { return std::ldexp(1.0, 1 - format_of(type).digits); }
inline double smallest_normal(Type type) { return std::ldexp(1.0, format_of(type).min_exponent); }

constexpr std::string_view name_of(Part part) {
  return std::array{"lower", "upper", "all", "none"}.at(static_cast<std::size_t>(part));
}

// The rows of a column that lie in the part, as [first, end).
inline std::pair<Index, Index> rows_in(Part part, Index rows, Index column) {
  if (part == Part::lower) return {std::min(column, rows), rows};
  if (part == Part::upper) return {0, std::min(column + 1, rows)};
  return {0, part == Part::all ? rows : 0};
}

enum class Diagonal { stored, unit };
enum class Side { left, right };
enum class Op { none, transpose, adjoint };

// As Fortran takes them.
inline char letter_of(Part uplo) { return uplo == Part::lower ? 'L' : 'U'; }
inline char letter_of(Op op) { return "NTC"[static_cast<int>(op)]; }
inline char letter_of(Side side) { return side == Side::left ? 'L' : 'R'; }
inline char letter_of(Diagonal diagonal) { return diagonal == Diagonal::unit ? 'U' : 'N'; }

}  // namespace cuconform
