#pragma once

#include "reference/type.hpp"

namespace cuconform {

// A kernel that a library's heuristic proposes for a case.
struct Offer {
  std::uint64_t kernel = 0;  // the same for all shapes that get this kernel
  Index tile_rows = 1;
  Index tile_cols = 1;
  Index splits = 1;  // of each sum
};

// How a shape meets a kernel's tiles.
enum class Fit {
  whole_tiles,
  ragged,           // in every dimension
  uneven_splits,    // whole steps of the sum, which the splits cannot share equally
  split_remainder,  // an equal number of steps for each split, and a few terms more
  other
};

}  // namespace cuconform
