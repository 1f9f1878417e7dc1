// Whether failures come again: alone, in a fresh process, and beside other lanes.
#pragma once

#include "harness/results/store/case_store.hpp"
#include "harness/schedule/prober.hpp"

namespace cuconform {

// A case, and the check that it failed; any, if that is empty.
struct Suspect {
  Probe probe;
  std::string check;
};

// Each way is tried a few times, for about `seconds`, and longer for a failure that hides.
class Retrial {
 public:
  Retrial(std::vector<Suspect> suspects, double timeout_seconds, double seconds = 1)
      : suspects_(std::move(suspects)), timeout_seconds_(timeout_seconds), seconds_(seconds) {}

  void try_alone(Prober& prober);
  void try_fresh(Prober& fresh);
  // The company passes by itself. It is there because a race may need unlike calls.
  void try_beside(Prober& prober, const std::vector<Probe>& company);
  const Repeats& repeats() const { return repeats_; }

  const std::optional<Outcome>& last_failure() const { return last_failure_; }

 private:
  void repeat(Prober& prober, Index tries, double share, Tally& tally);
  void count(const Suspect& suspect, const Outcome& outcome, Tally& tally);

  std::vector<Suspect> suspects_;
  double timeout_seconds_;
  double seconds_;
  Repeats repeats_;
  std::optional<Outcome> last_failure_;
};

// Stores how each finding of a finished run repeats. `worker` is the one that ran its last cases,
// and is used up if a finding is tried.
void retry_findings(CaseStore& store, const message::Setup& setup,
                    std::unique_ptr<WorkerProcess>& worker, double timeout_seconds,
                    double seconds_for_all);

}  // namespace cuconform
