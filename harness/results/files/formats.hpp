// The reader of each format. They throw a UsageError with the cause, to which the caller adds the
// file's name.
#pragma once

#include <string_view>

#include "harness/results/files/matrix_file.hpp"
#include "harness/results/files/npy_header.hpp"

namespace cuconform {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
bool has_matrix_market_banner(std::string_view text);
bool has_octave_header(std::string_view text);
bool has_safetensors_header(std::string_view bytes);

struct SharedBytes {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

// What such an array takes. It refuses one that is past the limit.
std::size_t npy_data_bytes(const NpyHeader& header, Index most_entries);
void require_npy_data_bytes(const NpyHeader& header, std::size_t present, std::size_t needed);
ArrayFile read_npy_data(const NpyHeader& header, const SharedBytes& data);
ArrayFile read_npy(SharedBytes file, Index most_entries);

// Both lists are sorted, and a key must be from them.
std::vector<std::string> keys_in_npz(const std::filesystem::path& file);
std::vector<std::string> keys_in_safetensors(std::string_view bytes);
ArrayFile read_npz(const std::filesystem::path& file, const std::string& key, Index most_entries);
ArrayFile read_safetensors(SharedBytes file, const std::string& key, Index most_entries);

MatrixFile read_matrix_market(std::string_view text);
MatrixFile read_octave_text(std::string_view text);
MatrixFile read_text_columns(std::string_view text, bool known_to_be_dense = false);

}  // namespace cuconform
