#include "harness/commands/repro/build_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/model/text/shell.hpp"
#include "harness/platform/toolkit/shared_object.hpp"

namespace cuconform {
namespace {

// A library comes before those that it needs.
using LinkOrder = std::set<Library, std::greater<>>;

void add_dependencies(LinkOrder& libraries, const Toolkit& toolkit) {
  // What is added sorts later, so the loop still comes to it.
  for (const Library library : libraries)
    for (const std::string& soname : read_shared_object(toolkit.files.at(library)).needed)
      if (const auto needed = library_of_file(soname); needed && toolkit.files.contains(*needed))
        libraries.insert(*needed);
}

std::string bound_to(const Toolkit& toolkit, const std::string& compile, LinkOrder libraries) {
  add_dependencies(libraries, toolkit);
  std::string links;
  std::string flags = " -Wl,--disable-new-dtags,--no-as-needed";
  std::set<std::string> folders;
  for (const Library library : libraries) {
    const std::filesystem::path& file = toolkit.files.at(library);
    const std::string soname = soname_of(file);
    std::string folder = shell_word(file.parent_path());
    // The loader knows a library only by its SONAME, which a bare copy of the file may lack.
    if (!exists(file.parent_path() / soname)) {
      links += fmt::format("ln -sf {} {} && ", shell_word(file), shell_word(soname));
      folder = "\"$PWD\"";
    }
    if (folders.insert(folder).second) flags += fmt::format(" -L{0} -Wl,-rpath,{0}", folder);
    flags += " -l:" + shell_word(soname);
  }
  return links + compile + flags;
}

}  // namespace

std::string build_line(std::string_view source_file, const std::vector<Step>& steps,
                       const std::optional<Toolkit>& toolkit) {
  const auto compile = fmt::format("g++ -std=c++17 -O2 -pthread {} -o repro -ldl", source_file);
  LinkOrder libraries;
  for (const Step& step : steps) libraries.insert(step.function.library());
  const auto is_there = [&](Library library) { return toolkit->files.contains(library); };
  if (toolkit && std::ranges::all_of(libraries, is_there))
    return bound_to(*toolkit, compile, libraries);
  std::string line = fmt::format(R"({0} -L"{1}" -Wl,-rpath,"{1}")", compile,
                                 "${CUDA_HOME:-/usr/local/cuda}/lib64");
  for (const Library library : libraries) line += fmt::format(" -l{}", library->name);
  return line;
}

}  // namespace cuconform
