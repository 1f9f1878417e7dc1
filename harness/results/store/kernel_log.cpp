#include "harness/results/store/kernel_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

constexpr std::string_view gap_mark = "# ";

std::string gap_line(const std::string& reason) { return fmt::format("{}{}\n", gap_mark, reason); }

}  // namespace

std::filesystem::path kernel_log_of(const std::filesystem::path& run) {
  return run / "kernels.tsv";
}

KernelRecord read_kernel_log(const std::filesystem::path& run) {
  std::ifstream stream(kernel_log_of(run));
  KernelRecord record;
  // A last line without its end was cut short by a kill or a full disk.
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.starts_with(gap_mark))
      record.gaps.insert(line.substr(gap_mark.size()));
    else if (const std::size_t tab = line.find('\t'); tab != std::string::npos)
      record.kernels.insert({line.substr(0, tab), line.substr(tab + 1)});
    else
      throw UsageError(fmt::format("{} is damaged", kernel_log_of(run).string()));
  }
  if (!stream.is_open() || stream.bad())
    throw UsageError(
        fmt::format("{} cannot be read: {}", kernel_log_of(run).string(), std::strerror(errno)));
  return record;
}

bool is_harness_kernel(std::string_view name) { return name.starts_with("cuconform_"); }

void KernelLog::keep_in(const std::filesystem::path& run) {
  if (has_kernel_log(run)) add_those_of(run);
  std::string text;
  for (const std::string& reason : record_.gaps) text += gap_line(reason);
  for (const Kernel& kernel : record_.kernels) text += kernel.line();
  file_ = kernel_log_of(run);
  replace_file(file_, text);
}

void KernelLog::add(const Kernel& kernel, Index launcher) {
  if (is_harness_kernel(kernel.name) || !record_.kernels.insert(kernel).second) return;
  first_launchers_.insert(launcher);
  append(kernel.line());
}

void KernelLog::add_gap(std::string reason) {
  std::ranges::replace(reason, '\n', ' ');
  if (record_.gaps.insert(reason).second) append(gap_line(reason));
}

void KernelLog::add_those_of(const std::filesystem::path& run) {
  const KernelRecord other = read_kernel_log(run);
  for (const std::string& reason : other.gaps) add_gap(reason);
  for (const Kernel& kernel : other.kernels) add(kernel);
}

void KernelLog::append(const std::string& line) const {
  if (file_.empty()) return;
  std::ofstream stream(file_, std::ios::app);
  stream << line;
  stream.close();
  if (!stream)
    throw CannotRun(fmt::format("cannot write {}: {}", file_.string(), std::strerror(errno)));
}

}  // namespace cuconform
