// The values that a reproducer lists.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform::portable {

inline constexpr Part lower = Part::lower;
inline constexpr Part upper = Part::upper;
inline constexpr Part all = Part::all;
inline constexpr Part none = Part::none;

// The members of a batch, one after another and row by row. A short list repeats.
struct Stack {
  long rows;
  long cols;
  std::vector<Scalar> entries;

  Scalar at(long member, long i, long j) const {
    return entries[((member * rows + i) * cols + j) % entries.size()];
  }
  Matrix operator[](long member) const {
    return Matrix::of(rows, cols, true, [&](long i, long j) { return at(member, i, j); });
  }
};

// For an input that is too large to ship.
inline std::vector<Scalar> drawn(const Recipe& recipe, long members = 1) {
  std::vector<Scalar> entries;
  entries.reserve(members * recipe.rows * recipe.cols);
  for (long member = 0; member < members; ++member)
    for (long i = 0; i < recipe.rows; ++i)
      for (long j = 0; j < recipe.cols; ++j) {
        const Number entry = entry_of(recipe, member, i, j);
        entries.emplace_back(entry.re, entry.im);
      }
  return entries;
}

inline std::vector<Scalar> every_entry(Scalar value) { return {value}; }

}  // namespace cuconform::portable
