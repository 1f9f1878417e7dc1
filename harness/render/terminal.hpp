#pragma once

#include "harness/model/text/shell.hpp"
#include "harness/results/run_summary.hpp"

namespace cuconform {

// A table by family, the findings, the known bugs, and what the exit status means.
std::string summary_text(const RunSummary& summary, const std::vector<KnownBug>& bugs);

// Its parts. The last two have no line end.
std::string finding_text(const Finding& finding, const RunSummary& summary,
                         const std::vector<KnownBug>& bugs);
// The lines of a finding that say how to replay and report it.
std::string commands_text(const Finding& finding, const RunSummary& summary);
std::string timing_line(const RunSummary& summary);
std::string closing_text(const RunSummary& summary);

// An indented name and value; nothing for an empty value.
std::string field_line(std::string_view name, const std::string& value);

}  // namespace cuconform
