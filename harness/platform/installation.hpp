// The files that come with the program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuconform {

std::filesystem::path program_folder();

// The folder with the tables and known bugs that came with this program.
std::filesystem::path suites_folder();

// The built-in known bugs' folder, and then these.
std::vector<std::string> bug_folders(const std::vector<std::string>& site_folders);

}  // namespace cuconform
