// The runs that a report is about, each with its comparison.
#pragma once

#include "harness/commands/report/report.hpp"
#include "harness/render/document/document.hpp"
#include "harness/results/compare/balance.hpp"
#include "harness/results/compare/baseline_set.hpp"

namespace cuconform {

// The runs of one GPU model, driver and build of a toolkit, or the baselines of it.
struct Environs {
  std::vector<const RunSummary*> runs;
  bool is_baseline = false;
  Cell heading;
  std::string build;  // ", LIBRARY 12.0.3", if another column has the same release
  std::map<std::string, Counts> by_symbol;
};

// From a baseline to runs with another toolkit, build or driver.
struct Upgrade {
  std::string from;
  std::string to;
  Balance balance;
};

struct Evidence {
  // It has no runs only if something is named as missing. Throws UsageError.
  explicit Evidence(const ReportOptions& options);
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;
  ~Evidence() = default;

  // As short as tells it from the others: "CUDA 13.0".
  std::string name_of(const RunSummary& run) const;
  // Null if the run has no baseline of a workload.
  const Comparison* comparison_of_workload(const RunSummary& run) const;
  // These, and then a heading for each column.
  CellList head(CellList first) const;

  KnownBugs known;
  std::vector<RunSummary> runs;
  BaselineSet baselines;
  std::vector<Comparison> comparisons;
  std::vector<Upgrade> upgrades;
  std::vector<Environs> columns;                             // old toolkits first
  std::map<std::string, std::vector<std::string>> families;  // with their symbols
};

}  // namespace cuconform
