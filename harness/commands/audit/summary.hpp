#pragma once

#include "harness/commands/audit/audit_runs.hpp"

namespace cuconform {

// It fits a screen. The run has the rest.
std::string audit_summary(const std::vector<DistinctCall>& calls, const AuditResults& results,
                          const KnownBugs& known);

ExitStatus audit_status(const std::vector<DistinctCall>& calls, const AuditResults& results);

}  // namespace cuconform
