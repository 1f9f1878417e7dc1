// Matrices as users save them: .npy, .npz, .safetensors, Matrix Market, and columns of text.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "harness/results/files/array.hpp"

namespace cuconform {

// Of one array, over all its members, with the zeros of a sparse one.
inline constexpr Index most_entries_in_a_file = Index{1} << 26;
// Of one that stays in its own type.
inline constexpr Index most_entries_in_an_array = Index{1} << 31;

struct MatrixFile {
  // At least one, all of one shape. A vector is one column.
  std::vector<Matrix> members;
  // As the file states it, with f64 or c64 for long doubles. Plain text states none, and no routine
  // computes in the other integers than i8, u8 and i32.
  std::optional<Type> type;
  // The file has values that double precision cannot hold exactly, as integers or long double.
  bool rounded = false;
};

// The same with the file's own axes, and in its own type if a routine can have that.
struct ArrayFile {
  Array values;
  std::optional<Type> type;
  bool rounded = false;
};

// These throw a UsageError that names the file and the cause. A key is needed only for a file with
// several arrays, of which no other is read.
MatrixFile read_matrix_file(const std::filesystem::path& file,
                            const std::optional<std::string>& key = std::nullopt);
ArrayFile read_array_file(const std::filesystem::path& file,
                          const std::optional<std::string>& key = std::nullopt);
// Empty for a format that has none.
std::vector<std::string> keys_in(const std::filesystem::path& file);

// Format 1.0, little-endian, in C order, with the shape (rows, cols) for one member and
// (members, rows, cols) for more. The values are rounded to `type`. Throws CannotRun.
void write_npy(const std::filesystem::path& file, Type type, std::span<const Matrix> members);
// With one array, which must be contiguous in C order. Throws CannotRun.
void write_safetensors(const std::filesystem::path& file, const std::string& key,
                       const Array& values);

}  // namespace cuconform
