#include "harness/triage/counts.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cuconform {

Counts& Counts::operator+=(const Counts& more) {
  for (const Verdict verdict : all_verdicts) (*this)[verdict] += more[verdict];
  return *this;
}

std::string Counts::text() const {
  std::vector<std::string> parts;
  for (const Verdict verdict : all_verdicts)
    if ((*this)[verdict] > 0)
      parts.push_back(fmt::format("{} {}", (*this)[verdict], name_of(verdict)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Index Counts::total() const { return std::reduce(by_verdict.begin(), by_verdict.end()); }

Index Counts::executed() const {
  Index sum = 0;
  for (const Verdict verdict : all_verdicts) sum += was_executed(verdict) ? (*this)[verdict] : 0;
  return sum;
}

Index Counts::failing(bool strict) const {
  Index sum = 0;
  for (const Verdict verdict : all_verdicts)
    sum += fails_the_run(verdict, strict) ? (*this)[verdict] : 0;
  return sum;
}

}  // namespace cuconform
