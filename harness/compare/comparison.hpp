// What changed from one run to another.
#pragma once

#include "harness/compare/saved_run.hpp"
#include "harness/timing/change.hpp"

namespace cuconform {

struct Thresholds {
  Tolerance time;
  double ratio_jump = 10;
  bool allow_known_bugs = false;  // that the base run did not have
};

struct Change {
  enum Kind {
    failure_came,
    bug_came,
    symbol_vanished,
    cases_lost,
    ratio_jump,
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
inline constexpr std::array<std::pair<const char*, const char*>, 11> change_kinds{
    {{"new_failures", "New failures"},
     {"bugs_came", "Known bugs that came"},
     {"symbols_vanished", "Symbols that vanished"},
     {"cases_lost", "Cases that the new run lacks"},
     {"ratio_jumps", "Error ratios that jumped"},
     {"same_failures", "Failures in both runs"},
     {"now_known", "Failures that are now known bugs"},
     {"fixes", "Fixes"},
     {"bugs_went", "Known bugs that went"},
     {"not_retried", "Faults that were not tried again"},
     {"symbols_added", "Symbols that are new"}}};

struct Comparison {
  struct Field {
    std::string name;
    std::string base;
    std::string now;
  };

  // Both runs must outlive it. Throws UsageError if either has a damaged cases.db.
  Comparison(const SavedRun& base_run, const SavedRun& new_run, const Thresholds& thresholds);

  Index count(Speed speed) const;
  bool has_regression() const;
  ExitStatus exit_status() const;

  const SavedRun& base;
  const SavedRun& now;
  std::vector<Field> environment;  // what differs
  std::vector<std::string> warnings;
  std::vector<Change> changes;  // by kind
  std::map<std::string, SpeedChange> timings;
};

// They were asked for the same cases, seeds aside.
bool same_selection(const SavedRun& a, const SavedRun& b);

}  // namespace cuconform
