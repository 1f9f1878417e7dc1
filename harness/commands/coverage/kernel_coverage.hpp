// The kernels that runs launched, held against those of a user's program.
#pragma once

#include <map>

#include "harness/results/store/kernel_log.hpp"

namespace cuconform {

// Kernels by name, parted by who launched them.
struct OwnedKernels {
  explicit OwnedKernels(const std::set<Kernel>& kernels);

  // Each with its owner. One whose owner is not known may be a library's, and so is among these.
  std::map<std::string, std::string> of_libraries;
  std::map<std::string, std::string> of_others;
};

struct LaunchedKernels {
  // Throws UsageError unless the runs are of one GPU model and the same libraries, and CannotRun if
  // none has recorded a kernel.
  explicit LaunchedKernels(const std::vector<std::string>& runs_or_roots);

  // Of these names, mangled or demangled, the ones that no run launched.
  std::set<std::string> missed(const OwnedKernels& workload) const;

  std::vector<std::string> runs;
  std::string label;  // of their environment
  std::set<Kernel> kernels;
  std::vector<std::string> gaps;  // why some may be missing, as sentences
};

// The name of the tested library that has this file name; empty for any other file.
std::string tested_library_in(const std::string& owner);

}  // namespace cuconform
