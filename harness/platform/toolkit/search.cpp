// The places where toolkits are looked for when none is named.

#include <algorithm>
#include <cstdlib>

#include "harness/platform/installation.hpp"
#include "harness/platform/toolkit/folders.hpp"
#include "harness/platform/toolkit/toolkit.hpp"

namespace cuconform {
namespace {

std::filesystem::path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// As in scripts/fetch-toolkit.
std::filesystem::path fetched_toolkits_folder() {
  if (const auto own = path_in_variable("CUCONFORM_CACHE"); !own.empty()) return own;
  if (const auto xdg = path_in_variable("XDG_CACHE_HOME"); !xdg.empty()) return xdg / "cuconform";
  return path_in_variable("HOME") / ".cache/cuconform";
}

// Where pip has put this program, as site-packages/cuconform/bin/cuconform. Otherwise it is empty.
std::filesystem::path own_site_packages() {
  const auto folder = program_folder().parent_path().parent_path();
  return folder.filename().string().ends_with("-packages") ? folder : "";
}

std::vector<std::filesystem::path> usual_toolkit_places() {
  std::vector<std::filesystem::path> places{own_site_packages()};
  const auto add = [&](const auto& more) { places.insert(places.end(), more.begin(), more.end()); };
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT",
                           "CUDAToolkit_ROOT", "NVHPC_ROOT"})
    places.push_back(path_in_variable(name));
  add(matching("/", {"usr/local/cuda", "usr/local/cuda-*", "opt/cuda", "opt/nvidia/hpc_sdk",
                     "usr/lib/*-linux-gnu", "usr/lib64"}));
  // Environment modules often set nothing else.
  for (const auto& folder : loader_path())
    if (folder.string().find("/stubs") == std::string::npos) places.push_back(folder);
  add(matching(fetched_toolkits_folder(), {"cuda-*"}));
  return places;
}

std::vector<std::filesystem::path> python_prefixes() {
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const auto active = path_in_variable(name); !active.empty()) return {active};
  for (const auto& folder : folders_in_variable("PATH")) {
    if (matching(folder, {"python3"}).empty()) continue;
    if (!matching(folder / "..", {"pyvenv.cfg", "conda-meta"}).empty()) return {folder / ".."};
    // Outside an environment, pip installs for the user or, on Debian, under /usr/local.
    return {path_in_variable("HOME") / ".local", folder / "../local", folder / ".."};
  }
  return {};
}

// True also of a part of a known toolkit, such as one of its folders on LD_LIBRARY_PATH.
bool is_already_listed(const std::vector<Toolkit>& known, const Toolkit& toolkit) {
  return std::ranges::any_of(known, [&](const Toolkit& other) {
    return std::ranges::includes(other.files, toolkit.files);
  });
}

}  // namespace

ToolkitSearch search_for_toolkits() {
  ToolkitSearch search;
  for (const auto& place : usual_toolkit_places()) {
    try {
      for (const auto& toolkit : toolkits_at(place))
        if (!is_already_listed(search.toolkits, toolkit)) search.toolkits.push_back(toolkit);
    } catch (const BadPath& bad) {
      if (std::ranges::count(search.passed_over, bad.problem.cause, &Problem::cause) == 0)
        search.passed_over.push_back(bad.problem);
    }
  }
  return search;
}

std::vector<Toolkit> installed_toolkits() { return search_for_toolkits().toolkits; }

std::optional<Toolkit> python_toolkit() {
  // Wheels first: PyTorch loads them in preference to a conda package beside them.
  auto prefixes = python_prefixes();
  prefixes.insert(prefixes.begin(), own_site_packages());
  for (const auto& prefix : prefixes)
    for (const char* layout : {"wheels", "conda"})
      for (const Toolkit& toolkit : toolkits_at(prefix))
        if (toolkit.layout == layout) return toolkit;
  return std::nullopt;
}

Problem no_installed_toolkit() {
  return {"no-toolkit", "No CUDA toolkit is in the usual places.",
          "Name one with --toolkit PATH, or install one with `scripts/fetch-toolkit VERSION`."};
}

}  // namespace cuconform
