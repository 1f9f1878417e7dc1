#pragma once

#include <array>

#include "harness/triage/known_bugs.hpp"

namespace cuconform {

enum class Verdict { pass, fail, crash, timeout, known, differs, unavailable, skipped, error };

inline constexpr std::array all_verdicts{Verdict::pass,        Verdict::fail,    Verdict::crash,
                                         Verdict::timeout,     Verdict::known,   Verdict::differs,
                                         Verdict::unavailable, Verdict::skipped, Verdict::error};
inline constexpr std::array<std::string_view, all_verdicts.size()> verdict_names{
    "pass", "fail", "crash", "timeout", "known", "differs", "unavailable", "skipped", "error"};

constexpr std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

// Throws UsageError.
Verdict verdict_named(std::string_view name);

// The library was called, whatever came of it.
constexpr bool was_executed(Verdict verdict) { return verdict <= Verdict::differs; }

constexpr bool fails_the_run(Verdict verdict, bool strict) {
  if (verdict == Verdict::known || verdict == Verdict::differs) return strict;
  return verdict != Verdict::pass && was_executed(verdict);
}

// A known bug may strike at most this share of the cases that one of its triggers covers.
struct ShareLimit {
  std::string bug;
  double most;

  auto operator<=>(const ShareLimit&) const = default;
};

struct CaseResult {
  std::string id;
  std::string symbol;
  std::string family;
  Verdict verdict = Verdict::error;
  std::string check;  // the one that decided, or for a pass the one nearest its limit
  double ratio = 0;
  double limit = 1;
  double seconds = 0;
  std::string input_hash;
  std::uint64_t output_hash = 0;  // 0 if there is none
  std::string bug;
  bool unconfirmed = false;  // the bug was never seen on this version and GPU
  std::string message;
  double size = 0;
  std::vector<std::string> bugs_seen;  // also where another failure decided the verdict
  std::vector<Failure> unexcused;      // what `accept` has to cover
  std::vector<Failure> excused;
  std::map<ShareLimit, bool> exposures;  // whether the bug struck
};

// Of the failure that decided. It reads the message, which is all that a stored result has of it.
bool has_symptom(const CaseResult& result, std::string_view name);

inline bool killed_its_worker(const CaseResult& result) {
  return result.check == crash_check || result.check == timeout_check;
}

// The verdict of one case, from nothing but what was seen and the entries.
// The id and the symbol are left empty, since the store has them in its plan.
CaseResult judge(const CaseId& id, const Outcome& outcome, const std::vector<KnownBug>& bugs,
                 const Platform& platform);

// What `judge` gives for an outcome that passed, which takes no more of the id than this.
CaseResult result_of_a_pass(const Symbol& symbol, double size, const Outcome& outcome);

// Whether a known race is all that could excuse the outcome, so that a try alone must decide.
bool may_be_a_known_race(const CaseId& id, const Outcome& outcome,
                         const std::vector<KnownBug>& bugs, const Platform& platform);

}  // namespace cuconform
