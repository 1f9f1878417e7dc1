// Baselines of any tiers, and which of them a run may be held against.
#pragma once

#include "harness/results/compare/baselines.hpp"

namespace cuconform {

// The production tier shares no case with the others, so neither side can stand in for the other.
inline bool stands_apart(const RunSettings& run) { return run.tier == "production"; }

class BaselineSet {
 public:
  explicit BaselineSet(std::vector<RunSummary> baselines = {}) {
    for (RunSummary& each : baselines)
      (stands_apart(each.settings) ? apart_ : others_).push_back(std::move(each));
  }

  const std::vector<RunSummary>& open_to(const RunSettings& run) const {
    return stands_apart(run) ? apart_ : others_;
  }
  // Null if none fits.
  const RunSummary* of(const RunSummary& run) const {
    return baseline_for(run, open_to(run.settings));
  }

 private:
  std::vector<RunSummary> apart_;
  std::vector<RunSummary> others_;
};

}  // namespace cuconform
