// The `coverage` command.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "harness/model/errors.hpp"

namespace cuconform {

struct CoverageOptions {
  std::string toolkit;  // empty: the first that is installed
  std::vector<std::string> filters;
  std::vector<std::string> kernel_runs;
  std::optional<std::string> workload;
  bool strict = false;
  bool as_json = false;
};

// Throws UsageError and CannotRun.
ExitStatus report_coverage(const CoverageOptions& options, std::ostream& out);

}  // namespace cuconform
