#pragma once

#include <unordered_map>

#include "harness/commands/hunt/corpus.hpp"
#include "harness/commands/hunt/known_regions.hpp"
#include "harness/commands/hunt/starting_cases.hpp"
#include "harness/results/store/kernel_log.hpp"
#include "harness/schedule/prober.hpp"
#include "harness/schedule/steering.hpp"

namespace cuconform {

// Mutates the cases that came nearest to a limit, launched a new kernel or failed in a new way. The
// families share the time, and one that has lately brought news gets more of it.
class Search : public Steering {
 public:
  // `kernels` may be null. It and `starts` must outlive the search.
  Search(const StartingCases& starts, KnownRegions known, const KernelLog* kernels, Random random,
         int lanes);

  void go_on_for(double seconds) { deadline_ = Deadline(seconds); }
  // It had time, and could think of no case that it may run.
  bool has_run_dry() const { return dry_; }

  void propose(std::size_t most, const Plan& plan) override;
  // Also of cases that it did not propose, when a hunt is resumed.
  void learn(Index position, const CaseId& id, const CaseResult& result) override;
  std::string why_given_up(const Symbol& symbol) const override;

 private:
  struct FamilyState {
    double mean_seconds() const;
    void charge(double lane_seconds);

    const StartingCases::OfFamily* starts;
    Corpus corpus;
    double cases = 0;
    double seconds = 0;
    double news = 0;
    double time_used = 0;  // over its weight
    Index misses = 0;      // proposals in a row that came to nothing
    bool has_hung = false;
  };
  struct Proposal {
    Corpus::Parent* parent;
    double seconds_charged;
  };

  bool lanes_have_enough() const;
  FamilyState* next_family();
  bool propose_one(FamilyState& family, const Plan& plan);
  void learn_from_failure(FamilyState& family, Corpus::Parent* parent, const CaseId& id,
                          const CaseResult& result) const;

  const Selection& selection_;
  KnownRegions known_;
  const KernelLog* kernels_;
  Random random_;
  std::map<std::string_view, FamilyState> families_;
  std::map<const Symbol*, Tally> unavailable_;
  std::unordered_map<Index, Proposal> under_way_;
  double seconds_under_way_ = 0;
  int lanes_;
  Deadline deadline_{0};
  bool dry_ = false;
};

}  // namespace cuconform
