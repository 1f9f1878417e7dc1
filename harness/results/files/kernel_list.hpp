#pragma once

#include <filesystem>
#include <set>

#include "harness/platform/kernel_watch.hpp"

namespace cuconform {

// The kernels of a user's program: lines with a name and perhaps an owner, or the list "kernels" of
// a JSON file. Throws a UsageError that names the file.
std::set<Kernel> read_kernel_list(const std::filesystem::path& file);

}  // namespace cuconform
