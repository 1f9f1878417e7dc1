// Baselines of any tiers, and which of them a run may be held against.
#pragma once

#include "harness/results/compare/baselines.hpp"

namespace cuconform {

// Only runs of one group can stand in for each other. The production tier shares no case with the
// other tiers, and neither does a user's own work or a hunt.
inline std::string baseline_group(const RunSettings& run) {
  return run.tier == "production" || !run.is_of_a_tier() ? run.tier : "";
}

class BaselineSet {
 public:
  explicit BaselineSet(std::vector<RunSummary> baselines = {}) {
    for (RunSummary& each : baselines)
      groups_[baseline_group(each.settings)].push_back(std::move(each));
  }

  const std::vector<RunSummary>& open_to(const RunSettings& run) const {
    const auto group = groups_.find(baseline_group(run));
    return group == groups_.end() ? none_ : group->second;
  }
  // Null if none fits.
  const RunSummary* of(const RunSummary& run) const {
    return baseline_for(run, open_to(run.settings));
  }

 private:
  std::map<std::string, std::vector<RunSummary>> groups_;
  std::vector<RunSummary> none_;
};

}  // namespace cuconform
