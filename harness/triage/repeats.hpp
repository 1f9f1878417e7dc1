#pragma once

#include <string>

#include "reference/type.hpp"

namespace cuconform {

struct Tally {
  Index failed = 0;
  Index tries = 0;

  bool always() const { return failed == tries; }
};

// How a failure fared when it was tried again. A way that was not tried has no tries.
struct Repeats {
  Tally alone;  // in a process that has run other cases
  Tally fresh;
  Tally beside_others;

  // "always", "sometimes", "only-after-other-cases", "only-beside-other-lanes" or "not-again"
  std::string_view kind() const;
  // "10 of 10 alone, 10 of 10 in a fresh process"
  std::string tallies() const;
  // Both, in words.
  std::string text() const;
};

}  // namespace cuconform
