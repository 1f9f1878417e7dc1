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

inline std::vector<Scalar> every_entry(Scalar value) { return {value}; }

}  // namespace cuconform::portable
