#pragma once

#include "harness/triage/verdict.hpp"

namespace cuconform {

struct Counts {
  std::array<Index, verdict_names.size()> by_verdict{};

  Index& operator[](Verdict verdict) { return by_verdict.at(static_cast<std::size_t>(verdict)); }
  Index operator[](Verdict verdict) const {
    return by_verdict.at(static_cast<std::size_t>(verdict));
  }
  Counts& operator+=(const Counts& more);
  Index total() const;
  Index executed() const;
  Index failing(bool strict) const;
  // "12 pass, 1 fail"
  std::string text() const;
};

}  // namespace cuconform
