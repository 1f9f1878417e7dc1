// A reproducer as one source file, with check.hpp and its inputs in it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuconform {

inline constexpr auto standalone_file = "standalone.cpp";

struct Standalone {
  std::string nvcc_line;
  std::vector<std::string> side_files;  // inputs that are too large to go into it
};

// Writes check.hpp and standalone.cpp beside the folder's repro.cpp and .npy files.
Standalone complete_reproducer(const std::filesystem::path& folder);

}  // namespace cuconform
