#include "harness/commands/repro/repro_folder.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>
#include <regex>
#include <set>

#include "harness/commands/repro/framework_program.hpp"
#include "harness/commands/repro/standalone.hpp"
#include "harness/model/errors.hpp"
#include "harness/model/text/shell.hpp"
#include "harness/platform/toolkit/folders.hpp"

namespace cuconform {
namespace {

constexpr std::size_t most_program_output = 4000;

std::set<std::string> files_of_every_reproducer() {
  std::set<std::string> names{"repro.cpp", "check.hpp", standalone_file,
                              "repro",     "inputs",    report_file};
  for (const std::string& name : framework_files()) names.insert(name);
  return names;
}

void make_repro_folder(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw UsageError(fmt::format("--out {}: {}", folder.string(), error.message()));
}

// What an earlier reproducer left: its own files, and the side files that it names.
std::set<std::string> left_in(const std::filesystem::path& folder) {
  if (!exists(folder / "repro.cpp") || !exists(folder / "check.hpp")) return {};
  std::set<std::string> names = files_of_every_reproducer();
  std::ifstream source(folder / "repro.cpp");
  const std::regex named(R"re(Buffer<.*> \w+\("(\w+)"|const Stack (\w+))re");
  std::smatch found;
  for (std::string line; std::getline(source, line);)
    if (std::regex_search(line, found, named)) names.insert(found.str(1) + found.str(2) + ".npy");
  return names;
}

}  // namespace

void require_repro_folder(const std::filesystem::path& folder, const Record& record) {
  make_repro_folder(folder);
  std::set<std::string> names = files_of_every_reproducer();
  for (const OperandRecord& operand : record.operands)
    if (operand.values) names.insert(fmt::format("{}.npy", operand.name));
  const auto replaceable = left_in(folder);
  for (const std::string& name : names)
    if (exists(folder / name) && !replaceable.contains(name))
      throw UsageError(
          fmt::format("--out {} already has a {}; name another folder", folder.string(), name));
}

void clear_repro_folder(const std::filesystem::path& folder) {
  for (const std::string& name : left_in(folder))
    for (const auto& file : matching(folder, {name == "inputs" ? "inputs/input-*" : name}))
      remove_all(file);
}

std::vector<std::string> files_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& file : matching(folder, {"*.md", "*.?pp", "*.py", "*.npy", "*.json"}))
    names.push_back(file.filename());
  return names;
}

void copy_reproducer(const std::filesystem::path& stored, const std::filesystem::path& folder) {
  make_repro_folder(folder);
  if (!is_empty(folder))
    throw UsageError(fmt::format("--out {} is not empty; name another folder", folder.string()));
  for (const std::string& name : files_in(stored)) copy_file(stored / name, folder / name);
  complete_reproducer(folder);
}

ProgramRun run_in(const std::filesystem::path& folder, const std::string& shell_command) {
  const std::string command = fmt::format("exec 2>&1 </dev/null; cd {} || exit 2; {}",
                                          shell_word(absolute(folder)), shell_command);
  FILE* pipe = popen(command.c_str(), "r");
  if (!pipe) throw CannotRun(fmt::format("cannot start a shell: {}", std::strerror(errno)));
  ProgramRun run;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;)
    if (run.output.size() < most_program_output)
      run.output += c == '\n' || std::isprint(c) != 0 ? static_cast<char>(c) : ' ';
  const int status = pclose(pipe);
  run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return run;
}

std::string time_limited(double timeout_seconds) {
  return fmt::format("timeout --foreground -s KILL {:.0f}", timeout_seconds + 60);
}

ProgramRun build_and_run(const std::filesystem::path& folder, const std::string& build_line,
                         double timeout_seconds) {
  ProgramRun run = run_in(
      folder, fmt::format("{} || exit 2; {} ./repro", build_line, time_limited(timeout_seconds)));
  remove(folder / "repro");
  return run;
}

}  // namespace cuconform
