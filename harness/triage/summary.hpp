// A run boiled down: counts, findings and the state of each known bug.
#pragma once

#include "harness/store/case_store.hpp"
#include "harness/triage/shared_traits.hpp"

namespace cuconform {

// The cases of one family that went wrong in the same way.
struct Finding {
  std::string family;
  Verdict verdict = Verdict::fail;
  std::string check;
  std::string bug;
  bool unconfirmed = false;
  std::set<std::string> symbols;
  Index cases = 0;
  std::string example;  // the smallest
  std::string message;
  // Of a death that none of them repeats alone.
  std::vector<std::string> in_flight;
  SharedTraits shared;
  std::optional<Repeats> repeats;    // if it was tried again
  std::vector<CaseResult> smallest;  // a few, to try again
};

// The family of such a finding.
inline constexpr auto worker_family = "worker";

struct SymbolSummary {
  std::string family;
  Counts counts;
  double worst_ratio = 0;  // among the cases that passed
  CaseResult closest;      // to its limit, among those
  double seconds = 0;
  std::uint64_t input_hash = 0;
  // The smallest case of each verdict but pass.
  std::map<Verdict, CaseResult> examples;
};

struct Summary {
  explicit Summary(const CaseStore& store);

  bool complete() const { return counts.total() == planned && !timing_unfinished; }
  // What an incomplete run lacks.
  std::string shortfall() const;
  ExitStatus exit_status() const;

  RunSettings settings;
  Environment environment;
  Index planned;
  double seconds;
  Counts counts;
  std::uint64_t input_hash = 0;
  std::map<std::string, SymbolSummary> symbols;
  std::vector<Finding> findings;                       // those that fail the run come first
  std::map<std::string, std::string_view> known_bugs;  // "present", "absent" or "not-run"
  std::map<std::string, std::vector<std::string>> nodes;
  std::vector<Timing> timings;
  std::map<std::string, Verdict> untimed;  // the timing points that did not pass
  bool timing_unfinished;
};

}  // namespace cuconform
