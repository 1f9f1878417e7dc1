#include "harness/repro/repro_folder.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>
#include <regex>

#include "harness/report/terminal.hpp"
#include "harness/toolkit/folders.hpp"

namespace cuconform {
namespace {

constexpr std::size_t most_standalone_output = 4000;

}  // namespace

void require_repro_folder(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw UsageError(fmt::format("--out {}: {}", folder.string(), error.message()));
  if (!is_empty(folder) && !(exists(folder / "repro.cpp") && exists(folder / "check.hpp")))
    throw UsageError(
        fmt::format("--out {} has other files in it; name a new or empty folder", folder.string()));
}

void clear_repro_folder(const std::filesystem::path& folder) {
  // Only the side files that it names: any other is the user's.
  std::ifstream source(folder / "repro.cpp");
  const std::regex named(R"re(Buffer<.*> \w+\("(\w+)"|const Stack (\w+))re");
  std::smatch found;
  for (std::string line; std::getline(source, line);)
    if (std::regex_search(line, found, named))
      remove(folder / (found.str(1) + found.str(2) + ".npy"));
  for (const char* name : {"repro", draft_file}) remove(folder / name);
  for (const auto& input : matching(folder, {"inputs/input-*"})) remove_all(input);
}

std::vector<std::string> files_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& file : matching(folder, {"*.md", "*.?pp", "*.npy", "*.json"}))
    names.push_back(file.filename());
  return names;
}

StandaloneRun build_and_run(const std::filesystem::path& folder, const std::string& build_line,
                            double timeout_seconds) {
  const std::string command = fmt::format(
      "exec 2>&1 </dev/null; cd {} && {} || exit 2; "
      "CUDA_CACHE_MAXSIZE=${{CUDA_CACHE_MAXSIZE-4000000000}} "
      "timeout --foreground -s KILL {:.0f} ./repro",
      shell_word(absolute(folder)), build_line, timeout_seconds + 60);
  FILE* pipe = popen(command.c_str(), "r");
  if (!pipe) throw CannotRun(fmt::format("cannot start a shell: {}", std::strerror(errno)));
  StandaloneRun run;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;)
    if (run.output.size() < most_standalone_output)
      run.output += c == '\n' || std::isprint(c) != 0 ? static_cast<char>(c) : ' ';
  const int status = pclose(pipe);
  run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  remove(folder / "repro");
  return run;
}

}  // namespace cuconform
