#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace cuconform {

// The entries under `folder` that match any of the shell patterns: in the patterns' order, and
// for each the highest version first. `folder` itself is taken literally.
std::vector<std::filesystem::path> matching(const std::filesystem::path& folder,
                                            std::initializer_list<std::string_view> patterns);

// The folders of LD_LIBRARY_PATH.
std::vector<std::filesystem::path> loader_path();

}  // namespace cuconform
