#include "harness/toolkit/mixing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "harness/toolkit/folders.hpp"
#include "harness/toolkit/shared_object.hpp"

namespace cuconform {
namespace {

std::set<std::filesystem::path> files_mapped_into_process() {
  std::set<std::filesystem::path> files;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);)
    if (const auto slash = line.find('/'); slash != std::string::npos)
      files.emplace(line.substr(slash));
  return files;
}

// The major releases of CUDA that have shipped this SONAME; empty where that is not known.
std::set<int> releases_with_soname(Library library, const std::string& soname) {
  const auto version = version_in_name(soname);
  if (!version) return {};
  const int major = version->major;
  if (library == Library::cusolver && major >= 10) {
    if (major == 10) return {10, 11};
    if (major == 11) return {11, 12};
    return {};
  }
  if (library == Library::cusparse && major >= 12) return {};
  return {major};
}

}  // namespace

Unusable mixed_versions(std::string cause) {
  return {"mixed-versions", std::move(cause),
          "Take all the libraries from one CUDA release, as `scripts/fetch-toolkit VERSION` does; "
          "with pip, install cuda-toolkit[cudart,cublas,cusolver,cusparse,nvjitlink]==VERSION. "
          "A link from one version's name to another's file does not help."};
}

void require_one_major_release(const Toolkit& toolkit) {
  std::map<std::filesystem::path, std::set<int>> seen;
  for (const auto& [library, file] : toolkit.files) {
    const auto releases = releases_with_soname(library, soname_of(file));
    if (releases.empty()) continue;
    for (const auto& [other, its_releases] : seen)
      if (std::ranges::find_first_of(releases, its_releases) == releases.end())
        throw mixed_versions(fmt::format("{} and {} are from different major releases of CUDA.",
                                         other.string(), file.string()));
    seen.emplace(file, releases);
  }
}

void require_no_foreign_library(const Toolkit& toolkit) {
  for (const auto& file : files_mapped_into_process()) {
    const auto library = library_named(file);
    if (!library) continue;
    const auto own = toolkit.files.find(*library);
    std::error_code gone;
    if (own != toolkit.files.end() && std::filesystem::equivalent(own->second, file, gone))
      continue;
    throw Unusable("foreign-library",
                   fmt::format("{} was loaded into the process, but is not part of the toolkit at "
                               "{}.",
                               file.string(), toolkit.root.string()),
                   "Take that file out of LD_PRELOAD and its folder out of LD_LIBRARY_PATH.");
  }
}

std::vector<Problem> shadowed_libraries(const Toolkit& toolkit) {
  std::vector<Problem> problems;
  auto unresolved = toolkit.files;
  for (const auto& folder : loader_path()) {
    std::vector<std::string> intruders;
    std::erase_if(unresolved, [&](const auto& entry) {
      const std::string soname = soname_of(entry.second);
      std::error_code ignored;
      if (!std::filesystem::exists(folder / soname, ignored)) return false;
      if (!std::filesystem::equivalent(folder / soname, entry.second, ignored))
        intruders.push_back(soname);
      return true;
    });
    if (intruders.empty()) continue;
    problems.push_back(
        {"shadowed-library",
         fmt::format("{} on LD_LIBRARY_PATH has another {}. cuconform is not misled, but other "
                     "programs may mix the two toolkits, and meet undefined symbols or have valid "
                     "calls refused.",
                     folder.string(), fmt::join(intruders, ", ")),
         "Take that folder out of LD_LIBRARY_PATH when they use this toolkit."});
  }
  return problems;
}

std::vector<Problem> foreign_nvrtc(const Toolkit& toolkit) {
  const auto lt = toolkit.files.find(Library::cublas_lt);
  if (lt == toolkit.files.end()) return {};
  std::vector<Problem> problems;
  for (const auto& file : files_mapped_into_process()) {
    if (!file.filename().string().starts_with("libnvrtc.so")) continue;
    if (file.parent_path() == lt->second.parent_path() ||
        file.string().starts_with((toolkit.root / "").string()))
      continue;
    problems.push_back(
        {"foreign-nvrtc",
         fmt::format("cuBLASLt opened {}, which is not part of this toolkit.", file.string()),
         fmt::format("Put a link named libnvrtc.so to this release's NVRTC in {}, and keep other "
                     "toolkits out of LD_LIBRARY_PATH.",
                     lt->second.parent_path().string())});
  }
  return problems;
}

}  // namespace cuconform
