// A hunt's failures, grouped by what brings them on.
#pragma once

#include "harness/results/store/case_store.hpp"

namespace cuconform {

enum class Shrinking { finished, out_of_time, did_not_fail_again, not_tried };
inline constexpr std::array<std::string_view, 4> shrinking_names{"finished", "out-of-time",
                                                                 "did-not-fail-again", "not-tried"};

struct Cause {
  // Such as "uplo=U".
  std::vector<std::string> needs_text() const;

  CaseResult example;  // the smallest
  Shrinking shrinking = Shrinking::not_tried;
  // The options that shrinking could not put back to their defaults.
  std::vector<const Axis*> needs;
  Index cases = 0;
  std::set<std::string> symbols;
};

// The worst first. A failure belongs to a cause if it is of its family, fails a check as its
// example does, and sets every option that it needs. The smallest of the others is shrunk to the
// next cause, for `seconds` in all, and the run gets the shrunk cases too. Throws CannotRun.
std::vector<Cause> find_causes(CaseStore& store, const KnownBugs& known, double timeout_seconds,
                               double seconds);

}  // namespace cuconform
