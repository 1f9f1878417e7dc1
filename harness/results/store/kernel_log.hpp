// A run's kernels.tsv: the distinct kernels that its workers launched.
#pragma once

#include <filesystem>
#include <set>

#include "harness/platform/kernel_watch.hpp"
#include "reference/type.hpp"

namespace cuconform {

struct KernelRecord {
  std::set<Kernel> kernels;
  std::set<std::string> gaps;  // why some or all are missing, as clauses
};

std::filesystem::path kernel_log_of(const std::filesystem::path& run);
inline bool has_kernel_log(const std::filesystem::path& run) { return exists(kernel_log_of(run)); }
// Throws UsageError.
KernelRecord read_kernel_log(const std::filesystem::path& run);

bool is_harness_kernel(std::string_view name);

// The first worker starts before its run has a folder, so a log begins in memory.
class KernelLog {
 public:
  // Takes in what the run has logged before. From now on each addition is written at once, or
  // throws CannotRun.
  void keep_in(const std::filesystem::path& run);

  // `launcher` is the position of the case that launched it, if that is known.
  void add(const Kernel& kernel, Index launcher = 0);
  // Whether that case launched a kernel that the log did not have.
  bool had_a_new_kernel(Index position) const { return first_launchers_.contains(position); }
  void add_gap(std::string reason);
  void add_those_of(const std::filesystem::path& run);
  const KernelRecord& record() const { return record_; }

 private:
  void append(const std::string& line) const;

  KernelRecord record_;
  std::set<Index> first_launchers_;
  std::filesystem::path file_;
};

}  // namespace cuconform
