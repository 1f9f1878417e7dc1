// What came of each call of a workload in one run. run.json keeps it.
#pragma once

#include "harness/results/store/case_store.hpp"

namespace cuconform {

struct CallResult {
  enum State { right, wrong, not_run };

  std::string id;
  Index count = 0;
  // Of the case that says most about the call. There is none while a case is still to run.
  std::optional<Verdict> verdict;
  std::string example;  // that case, unless it passed
  std::string check;
  std::string bug;  // if the verdict is `known`, or it kept the case from running
  // Of the call's own case. Without an output hash, its bits cannot be compared.
  std::string input_hash;
  std::string output_hash;

  State state() const;
  std::string_view verdict_name() const { return verdict ? name_of(*verdict) : "pending"; }
};

inline constexpr std::array<std::string_view, 3> call_state_names{"right", "wrong", "not-run"};

using CallResults = std::vector<const CallResult*>;
// How often the program makes them.
Index count_of(const CallResults& calls);

struct WorkloadResults {
  // Nothing unless the run is of a workload.
  static std::optional<WorkloadResults> of(const CaseStore& store);

  CallResults those(CallResult::State state) const;
  // With the calls that were left out or not selected.
  Index all_calls() const;

  std::string name;
  Index left_out = 0;
  Index unselected = 0;
  std::vector<CallResult> calls;  // the most frequent first
};

}  // namespace cuconform
