// What changed from one run to another.
#pragma once

#include "harness/results/compare/replayed.hpp"
#include "harness/results/compare/workload_change.hpp"

namespace cuconform {

struct Thresholds {
  Tolerance time;
  double ratio_jump = 10;
  bool allow_known_bugs = false;  // that the base run did not have
  double replay_seconds = 60;
  bool same_bits = false;                  // other bits for the same input are a regression
  std::set<std::string> status_only_bugs;  // they block no upgrade
};

struct Change {
  enum Kind {
    failure_came,
    cases_broke,
    failure_worse,
    more_failures,
    bug_came,
    symbol_vanished,
    cases_lost,
    ratio_jump,
    accuracy_lost,
    old_fault,
    error_grew,
    bits_changed,
    bug_struck,
    same_failure,
    now_known,
    fix,
    bug_went,
    not_retried,
    symbol_added,
  };
  Kind kind;
  bool regression = false;
  std::vector<std::string> names;  // symbols, or one known bug
  std::string check;
  std::string example;
  std::string detail;
};

// In the order of the kinds: the key in JSON, and the heading.
inline constexpr std::array<std::pair<const char*, const char*>, 19> change_kinds{
    {{"new_failures", "New failures"},
     {"cases_broken", "Cases that passed, and are now `known` or `differs`"},
     {"worse_failures", "Failures that got worse"},
     {"more_failures", "Failures that became more frequent"},
     {"bugs_came", "Known bugs that the baseline does not have"},
     {"symbols_vanished", "Symbols that no longer run"},
     {"cases_lost", "Cases that the new run lacks"},
     {"ratio_jumps", "Error ratios that jumped"},
     {"accuracy_lost", "Routines that became less accurate"},
     {"old_faults", "Old faults, newly found"},
     {"errors_grew", "Results whose bits changed, with a larger error"},
     {"bits_changed", "Results whose bits changed"},
     {"intermittent", "Cases that an intermittent bug struck this time"},
     {"same_failures", "Failures in both runs"},
     {"now_known", "Failures that are now known bugs"},
     {"fixes", "Fixes"},
     {"bugs_went", "Known bugs that are gone"},
     {"not_retried", "Faults that were not tried again"},
     {"symbols_added", "Symbols that are new"}}};

struct Comparison {
  struct Field {
    std::string name;
    std::string base;
    std::string now;
  };

  // Both runs must outlive it. Throws UsageError if either has a damaged cases.db. With
  // replay_on_baseline as `replay`, it may use the GPU.
  Comparison(const RunSummary& base_run, const RunSummary& new_run, const Thresholds& thresholds,
             Replay replay = nullptr);

  // The GPU, driver, libraries and variables are the same.
  bool same_environment() const;
  // The same libraries on other inputs have not got worse, whatever those inputs bring out.
  bool only_the_seed_differs() const {
    return base.settings.seed != now.settings.seed && same_environment();
  }
  Index count(Speed speed) const;
  // For a workload, these two go by its total time.
  bool is_slower() const;
  bool timing_is_mostly_unsure() const;
  bool has_regression() const;
  ExitStatus exit_status() const;

  const RunSummary& base;
  const RunSummary& now;
  std::vector<Field> environment;  // what differs
  std::vector<std::string> warnings;
  std::vector<Change> changes;  // by kind
  std::map<std::string, SpeedChange> timings;
  std::optional<WorkloadChange> workload;  // if both runs are of one
  bool workload_is_wrong = false;          // in the new run, whether or not it was in the base run
  Index bits_compared = 0;                 // for so many symbols
  std::string lack_in_bits;                // why --same-bits cannot be answered, in a sentence
  // The reason, in a sentence. It is empty if there is a verdict, and a regression is one.
  std::string no_verdict;
};

std::set<std::string> status_only_among(const std::vector<KnownBug>& bugs);

// They were asked for the same cases, seeds aside.
bool same_selection(const RunSummary& a, const RunSummary& b);

}  // namespace cuconform
