#pragma once

#include "harness/results/run_summary.hpp"
#include "harness/schedule/selection.hpp"

namespace cuconform {

struct RunOptions {
  SelectionOptions selection;
  std::vector<std::string> toolkits;  // none: the first that is installed
  std::string out = "results";
  std::vector<std::string> known_bugs;
  std::vector<std::string> input_folders;
  NamedInputs inputs;                  // those of `check`, which are in no folder yet
  std::vector<std::string> baselines;  // a toolkit that has one among them takes its seed
  bool explore = false;
  std::optional<bool> kernels;  // whether to record them; by default the tier decides
  std::string junit;
  bool strict = false;
  bool allow_hangs = false;
  int jobs = 0;                // 0: as the job's resources allow
  double timeout = 0;          // seconds; 0: the tier's
  double retry_seconds = 120;  // for all findings of a run, since each may need its own process
};

struct RunResults {
  std::vector<RunSummary> runs;
  std::vector<std::pair<std::string, std::string>> not_started;  // toolkit and reason
  bool output_failed = false;

  ExitStatus exit_status() const;
};

// The toolkits' roots, or `host`; for none, the first that is installed. Throws UsageError and
// CannotRun.
std::vector<std::string> resolve_toolkits(const std::vector<std::string>& given);

// In seconds.
double default_timeout(Tier tier, const Environment& environment);

// Writes run.json, tells the user what the run found, and prints its folder.
void conclude_run(const std::filesystem::path& folder, const KnownBugs& known, RunResults& results);
// The same, in a command's own words.
void conclude_run(const std::filesystem::path& folder, RunResults& results,
                  const std::function<std::string(const RunSummary&)>& text_of);

// One run for each toolkit. Tells the user as it goes, and prints each run's folder.
RunResults run_selection(const RunOptions& options);

// Of the options, only jobs, timeout, retry_seconds and junit apply; the run has stored the rest.
RunResults resume_run(const std::filesystem::path& run_folder, const RunOptions& options);

}  // namespace cuconform
