// How a workload's results, bits and time changed from one run to another. The counts are those of
// the new run.
#pragma once

#include "harness/results/run_summary.hpp"
#include "harness/results/speed_change.hpp"

namespace cuconform {

struct WorkloadChange {
  struct Time {
    const CallResult* call;
    SpeedChange change;

    // To the workload's total.
    double added_us() const {
      return static_cast<double>(call->count) * (change.new_us - change.base_us);
    }
  };

  // Both runs are of workloads, and must outlive it.
  WorkloadChange(const RunSummary& base, const RunSummary& now,
                 const std::map<std::string, SpeedChange>& timings, Tolerance tolerance);

  // Null if the baseline does not have the call.
  const CallResult* in_the_baseline(const CallResult& call) const;

  std::map<std::string_view, const CallResult*> before;  // by id
  bool counts_differ = false;
  CallResults fixed;  // wrong before, and right now
  CallResults same_bits;
  CallResults other_bits;
  std::vector<Time> times;  // of the calls that both timed, the greatest change in the total first
  Index timed = 0;          // how often the program makes those
  double base_us = 0;
  double new_us = 0;
  Speed speed = Speed::unsure;
};

// The wrong calls that stand in the way of using the toolkit: all but those of a known bug that the
// site has accepted, or of any known bug if those are allowed.
CallResults calls_that_block(const RunSummary& run, bool allow_known_bugs);

}  // namespace cuconform
