// The releases that have a fault, and those that do not.
#pragma once

#include "harness/commands/repro/investigation.hpp"

namespace cuconform {

struct ReleaseResult {
  KnownBug::Sighting where;
  Library library;
  std::string result;
};

// What was found of the case that is reported. Nothing for the host control, which is no release.
std::optional<ReleaseResult> result_in_release(const Investigation& found,
                                               const Investigation& reported);

// A table in Markdown of those that were tried, and of the bug's record, the oldest first.
std::string releases_table(std::vector<ReleaseResult> tried, const KnownBug* bug);

}  // namespace cuconform
