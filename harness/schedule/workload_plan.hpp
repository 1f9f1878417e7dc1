// The cases that a run of a workload file has.
#pragma once

#include <functional>

#include "harness/model/run_settings.hpp"

namespace cuconform {

struct WorkloadPlan {
  // Throws UsageError.
  WorkloadPlan(const std::string& file, Index seed,
               const std::function<bool(const std::string& id)>& is_wanted);

  PlannedWorkload workload;
  // These two are of all the file's calls, whatever its path, their order and their counts.
  std::string tier;
  std::string cases_hash;
};

}  // namespace cuconform
