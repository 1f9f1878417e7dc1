// Where a known bug ruins a result wholly, only the share of cases that it strikes can get worse.
#pragma once

#include "harness/model/run_settings.hpp"
#include "harness/triage/verdict.hpp"

namespace cuconform {

// The triggers with a `max_share` that hold on one platform.
class ShareLimits {
 public:
  // A share is measured on certain cases, and says nothing of others. So the built-in entries'
  // limits hold only where a run takes the built-in rows whole.
  ShareLimits(const std::vector<KnownBug>& bugs, const Platform& platform,
              const RunSettings& settings);

  bool has_limits_for(const Symbol& symbol) const { return by_symbol_.contains(&symbol); }
  // Whether it takes the properties of its input to tell if this case could have been struck.
  bool needs_input_of(const CaseId& id) const;
  // Adds the limits that a case counts toward although it was spared, and drops those that do not
  // hold in this run.
  void complete_exposures(const CaseId& id, const Outcome& outcome, CaseResult& result) const;

 private:
  struct Limited {
    ShareLimit limit;
    const Trigger* trigger;
  };
  std::multimap<const Symbol*, Limited> by_symbol_;
};

// More than chance explains, were each case struck with the probability `most`.
bool exceeds_share(Index struck, Index exposed, double most);

}  // namespace cuconform
