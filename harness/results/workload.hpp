// A workload: the distinct library calls of a program with their counts, and none of its data.
#pragma once

#include <filesystem>

#include "harness/triage/known_bugs.hpp"

namespace cuconform {

struct WorkloadCall {
  CaseId id;
  Index count;
};

struct Workload {
  // Throws UsageError.
  static Workload read(const std::filesystem::path& file);

  std::vector<WorkloadCall> calls;  // distinct, the most frequent first
  Index left_out = 0;
};

// The file is a table with one line for each call, the most frequent first. An id loses its `data`.
// `left_out` is how many of the program's calls no case can express; the rarest calls join them if
// a table cannot hold all. Throws CannotRun.
void write_workload(const std::filesystem::path& file, const std::vector<WorkloadCall>& calls,
                    Index left_out);

// The cases that try a recorded call on generated inputs: the call's own id first, without its
// `data`, and then the same with sharper inputs where the symbol has them.
std::vector<CaseId> cases_for_call(const CaseId& id);

// A known bug, and the calls whose arguments meet one of its triggers.
struct MetBug {
  const KnownBug* bug;
  std::vector<WorkloadCall> calls;
  Index count = 0;                   // of all those
  bool needs_certain_values = true;  // it strikes those calls only on some inputs
};

// In the order of `known`, and whatever the toolkit: KnownBug::may_show_on tells that.
std::vector<MetBug> bugs_met_by(const std::vector<WorkloadCall>& calls, const KnownBugs& known);

}  // namespace cuconform
