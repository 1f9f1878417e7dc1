#include "harness/triage/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace cuconform {
namespace {

// At the rate of `shown`, chance would give no failure in `quiet` only one time in twenty.
bool tells_apart(Tally shown, Tally quiet) {
  return quiet.failed == 0 && shown.failed * quiet.tries >= 3 * shown.tries;
}

}  // namespace

std::string_view Repeats::kind() const {
  if (alone.failed + fresh.failed == 0) {
    if (beside_others.failed == 0) return "not-again";
    return tells_apart(beside_others, alone) ? "only-beside-other-lanes" : "sometimes";
  }
  if (alone.always() && fresh.always()) return "always";
  return alone.failed > 0 && tells_apart(alone, fresh) ? "only-after-other-cases" : "sometimes";
}

std::string Repeats::tallies() const {
  std::vector<std::string> ways;
  for (const auto& [way, tally] : {std::pair{"alone", alone},
                                   {"in a fresh process", fresh},
                                   {"beside other lanes", beside_others}})
    if (tally.tries > 0) ways.push_back(fmt::format("{} of {} {}", tally.failed, tally.tries, way));
  return fmt::format("{}", fmt::join(ways, ", "));
}

std::string Repeats::text() const {
  std::string words(kind());
  std::ranges::replace(words, '-', ' ');
  return fmt::format("{}: {}", kind() == "not-again" ? "rarely, and not when tried again" : words,
                     tallies());
}

}  // namespace cuconform
