// What `run`, `compare` and `report` say about a run of a workload. `change` is null without a
// baseline of a workload.
#pragma once

#include "harness/render/document/document.hpp"
#include "harness/results/compare/workload_change.hpp"

namespace cuconform {

// "1,200 of the 5,000 calls (24%)"
std::string share_of_calls(Index count, const WorkloadResults& workload);
// "goes from 1.20 s to 1.31 s (+9.2%)"
std::string total_time_text(const WorkloadChange& change);

// Whether it is right, what was not tried, and what became of its bits and its time.
CellList workload_sentences(const RunSummary& run, const WorkloadChange* change);
// The same under a heading, for the terminal.
std::string workload_lines(const RunSummary& run, const WorkloadChange* change);

// Unless `all` is set, it shows only the first of each list, and counts the rest.
std::string workload_text(const RunSummary& run, const WorkloadChange* change,
                          const std::vector<KnownBug>& bugs, bool all);
std::vector<Block> workload_blocks(const RunSummary& run, const WorkloadChange* change,
                                   const std::vector<KnownBug>& bugs);
Json workload_json(const RunSummary& run, const WorkloadChange* change,
                   const std::vector<KnownBug>& bugs);

}  // namespace cuconform
