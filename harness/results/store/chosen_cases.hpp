// The cases that a run found by asking a heuristic, in a file of its folder with an id on each
// line.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuconform {

void save_chosen_cases(const std::filesystem::path& run_folder,
                       const std::vector<std::string>& ids);
// Empty if the run has none.
std::vector<std::string> load_chosen_cases(const std::filesystem::path& run_folder);

}  // namespace cuconform
