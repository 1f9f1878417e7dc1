// Matrices as users save them: .npy, Matrix Market, and columns of text.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "reference/matrix.hpp"

namespace cuconform {

// Of one file, over all its members, with the zeros of a sparse one.
inline constexpr Index most_entries_in_a_file = Index{1} << 26;

struct MatrixFile {
  // At least one, all of one shape. A vector is one column.
  std::vector<Matrix> members;
  // As the file states it, with f64 or c64 for long doubles. Plain text states none, and no routine
  // computes in the other integers than i8, u8 and i32.
  std::optional<Type> type;
  // The file has values that double precision cannot hold exactly, as integers or long double.
  bool rounded = false;
};

// Throws a UsageError that names the file and the cause.
MatrixFile read_matrix_file(const std::filesystem::path& file);

// Format 1.0, little-endian, in C order, with the shape (rows, cols) for one member and
// (members, rows, cols) for more. The values are rounded to `type`. Throws CannotRun.
void write_npy(const std::filesystem::path& file, Type type, std::span<const Matrix> members);

}  // namespace cuconform
