#include "harness/commands/repro/standalone.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>
#include <span>
#include <sstream>

#include "harness/commands/repro/support_header.hpp"
#include "harness/model/library.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

// Each byte takes two in the source, which must still be fit to open and attach.
constexpr std::uintmax_t most_carried_bytes = 16 << 20;

constexpr auto standalone_outline = R"({title}
//
//   {build}
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
// The calls are in test(), at the end of this file. All that comes before it only allocates
// memory, holds the inputs, and checks results with plain loops.
{header}
{inputs}{test})";

std::string whole_file(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

std::string_view after(std::string_view line, std::string_view text) {
  const std::size_t start = text.find(line);
  return start == std::string_view::npos ? text : text.substr(start + line.size());
}

std::set<std::string> all_matches(const std::string& source, const char* pattern) {
  const std::regex group(pattern);
  return {std::sregex_token_iterator(source.begin(), source.end(), group, 1), {}};
}

std::string nvcc_line_for(const std::string& source) {
  std::set<Library, std::greater<>> libraries;
  for (const std::string& called : all_matches(source, R"(\b(\w+)\()"))
    for (const Library library : all_libraries())
      if (library.computes() && called.starts_with(library->prefix))
        libraries.insert(library_of_function(called));
  std::string line = fmt::format("nvcc -std=c++17 -O2 {} -o repro", standalone_file);
  for (const Library library : libraries) line += fmt::format(" -l{}", library->name);
  return line;
}

std::string carried(const std::filesystem::path& file) {
  constexpr std::size_t bytes_a_line = 48;
  const std::string text = whole_file(file);
  const std::vector<unsigned char> bytes(text.begin(), text.end());
  std::string source = fmt::format("const check::Carried {}_npy(\"{}\",", file.stem().string(),
                                   file.filename().string());
  for (std::span rest(bytes); !rest.empty();) {
    const auto line = rest.first(std::min(bytes_a_line, rest.size()));
    source += fmt::format("\n  \"{:02x}\"", fmt::join(line, ""));
    rest = rest.subspan(line.size());
  }
  return source + ");\n";
}

}  // namespace

Standalone complete_reproducer(const std::filesystem::path& folder) {
  const std::string source = whole_file(folder / "repro.cpp");
  Standalone standalone{nvcc_line_for(source)};
  std::string inputs;
  std::uintmax_t room = most_carried_bytes;
  for (const std::string& name : all_matches(source, R"re(>\("(\w+\.npy)"\))re")) {
    std::error_code missing;
    if (const std::uintmax_t bytes = file_size(folder / name, missing); bytes <= room) {
      room -= bytes;
      inputs += carried(folder / name);
    } else {
      standalone.side_files.push_back(name);
    }
  }
  replace_file(folder / "check.hpp", support_header());
  replace_file(
      folder / standalone_file,
      fmt::format(standalone_outline, fmt::arg("title", source.substr(0, source.find('\n'))),
                  fmt::arg("build", standalone.nvcc_line),
                  fmt::arg("header", after("#pragma once\n", support_header())),
                  fmt::arg("inputs", inputs),
                  fmt::arg("test", after("#include \"check.hpp\"\n", source))));
  return standalone;
}

}  // namespace cuconform
