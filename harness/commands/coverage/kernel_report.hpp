// `coverage --kernels`.
#pragma once

#include "harness/commands/coverage/coverage_report.hpp"

namespace cuconform {

// Throws UsageError and CannotRun.
ExitStatus report_kernels(const CoverageOptions& options, std::ostream& out);

}  // namespace cuconform
