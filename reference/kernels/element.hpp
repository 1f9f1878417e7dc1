// The folder's headers also compile for the GPU, so they use nothing of the C++ library.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

#include "reference/narrow_float.hpp"

namespace cuconform {

using Index = int64_t;

enum class Type { f16, f32, f64, c32, c64, i32, i64, bf16, e4m3, e5m2, i8, u8, ci8 };

// Which entries of a matrix; a triangle includes the diagonal.
enum class Part { lower, upper, all, none };

constexpr bool is_in(Part part, Index row, Index column) {
  return part == Part::all || (part == Part::lower && row >= column) ||
         (part == Part::upper && row <= column);
}

// What a routine takes. A class bends to it where it can: `random` is definite for Cholesky, while
// `ones` stays as it is, and the routine must report it.
enum class Structure { general, hermitian, definite };

struct Number {
  double re = 0;
  double im = 0;
};

}  // namespace cuconform
