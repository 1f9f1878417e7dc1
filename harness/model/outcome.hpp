// What was seen of one case, before it is held against the known bugs.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "harness/model/offer.hpp"
#include "harness/model/sample.hpp"

namespace cuconform {

// Measured properties of a member's first floating-point input, by name.
using InputProperties = std::map<std::string, Index>;

// The members of a batch that failed one check in the same way. The figures are the worst one's.
struct Failure {
  std::string check;
  std::vector<std::string> symptoms;
  InputProperties input;
  Index members = 1;
  Index first_member = -1;  // as the case id counts; -1 for a fault of the whole call
  double ratio = 1;
  double limit = 1;
  std::string message;
  double error = NAN;       // relative, so that it means the same in every type and at every size
  bool unpromised = false;  // LAPACK would not do this, but the manual does not rule it out
};

// The checks of a case whose call was refused, and of one that killed its worker.
inline constexpr std::string_view status_check = "status";
inline constexpr std::string_view crash_check = "crash";
inline constexpr std::string_view timeout_check = "timeout";
inline constexpr std::string_view handle_state_check = "handle-state";
// Those that a condition adds.
inline constexpr std::string_view leak_check = "leak";
inline constexpr std::string_view accuracy_check = "accuracy";
inline constexpr std::string_view bias_check = "rounding-bias";
inline constexpr std::string_view sign_of_zero_check = "sign-of-zero";
inline const std::vector<std::string_view> checks_of_every_call{
    status_check,       "next-call",       "guard",
    "input-changed",    "workspace-size",  "workspace-guard",
    "workspace-growth", "same-bits",       "graph",
    crash_check,        timeout_check,     "clean-up",
    handle_state_check, leak_check,        accuracy_check,
    bias_check,         sign_of_zero_check};

// The symptom of a call that was refused only beside other lanes, or only sometimes.
inline constexpr std::string_view passes_alone = "passes-alone";

namespace symptom {
// The result is wrong, but a plain loop in the caller's chosen arithmetic does about as badly.
inline constexpr std::string_view lost_to_rounding = "lost-to-rounding";

// It is followed by the name of a handle's setting.
inline constexpr std::string_view changes = "changes-";
// The same call passed without its condition, blocked stream or sequence.
inline constexpr std::string_view passes_ordinarily = "passes-ordinarily";

// These leave nothing of a result, so a known bug excuses them only by name.
inline constexpr std::string_view nan = "nan";  // or Inf
inline constexpr std::string_view unwritten = "unwritten";
inline constexpr std::string_view all_zero = "all-zero";
inline constexpr std::string_view dependent_vectors = "dependent-vectors";
// Where several show, the first is the reason for the others.
inline const std::vector<std::string_view> total{unwritten, nan, all_zero, dependent_vectors};
}  // namespace symptom

// What a case is skipped over if the host control fails on its input too.
inline constexpr std::string_view beyond_lapack_check = "control";

struct Outcome {
  enum class State {
    executed,
    unavailable,  // a symbol is missing, or the manual lets the library refuse
    too_large,
    out_of_memory,  // although its size is within the budget
    beyond_lapack,  // a stored input on which the host control fails as well
    error,
    held_back,  // it is known to hang a GPU, and was not run
    postponed,  // it needs the GPU to itself, and is to come again among others that do
  };
  State state = State::executed;
  std::string reason;  // unless executed
  std::vector<Failure> failures;
  // Of the checks that passed, the one nearest its limit.
  std::string closest_check;
  double ratio = 0;
  double limit = 1;
  double seconds = 0;
  std::string input_hash;
  std::uint64_t output_hash = 0;  // 0 if the library need not repeat its bits
  Sample sample;                  // of a timed case
  InputProperties input;          // of a case that passed, if they were asked for
  std::vector<Offer> offers;      // if the heuristic was asked, in the place of running the case

  bool passed() const { return state == State::executed && failures.empty(); }
  bool fails(std::string_view check) const {
    return std::ranges::count(failures, check, &Failure::check) > 0;
  }
  bool shows_a_stray_write() const { return fails("guard") || fails("workspace-guard"); }
};

}  // namespace cuconform
