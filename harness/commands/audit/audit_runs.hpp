// Makes an ordinary run of an audit, for each toolkit that the program used.
#pragma once

#include "harness/commands/audit/audit.hpp"
#include "harness/commands/audit/ledger.hpp"
#include "harness/results/run_summary.hpp"

namespace cuconform {

struct WrongResult {
  CaseResult result;
  Index calls;
  bool is_replayed;  // it was seen on generated input, in the place of a call under capture
  std::string repro_options;
};

struct AuditResults {
  std::vector<RunSummary> runs;
  std::vector<WrongResult> wrong;
  std::set<const DistinctCall*> replayed;  // and right or wrong, not unavailable
  std::map<const DistinctCall*, Platform> platforms;
  std::vector<std::string> problems;  // that kept a run from being made
};

// It runs the calls that were captured in a graph, on generated input.
AuditResults store_audit(const Ledger::Closed& closed, const AuditOptions& options,
                         const KnownBugs& known, const std::string& started);

}  // namespace cuconform
