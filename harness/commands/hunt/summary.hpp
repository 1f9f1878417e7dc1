#pragma once

#include "harness/commands/hunt/hunt_file.hpp"
#include "harness/results/run_summary.hpp"

namespace cuconform {

// What a hunt found and how far it got, on one screen.
std::string hunt_summary(const RunSummary& run, const HuntFile& hunt,
                         const std::vector<KnownBug>& bugs);

}  // namespace cuconform
