#include "harness/platform/installation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/errors.hpp"

namespace cuconform {

std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::filesystem::path suites_folder() {
  const auto folder = program_folder();
  for (const char* place : {"suites", "../share/cuconform/suites"})
    if (exists(folder / place / "axes.json")) return canonical(folder / place);
  throw CannotRun(fmt::format("the tables are missing from {}; keep the archive's folders together",
                              (folder.parent_path() / "share/cuconform").string()));
}

std::vector<std::string> bug_folders(const std::vector<std::string>& site_folders) {
  std::vector<std::string> folders{suites_folder() / "known_bugs"};
  for (const std::string& folder : site_folders) {
    const std::string real = std::filesystem::weakly_canonical(std::filesystem::absolute(folder));
    if (std::ranges::count(folders, real) == 0) folders.push_back(real);
  }
  return folders;
}

}  // namespace cuconform
