// Go or no-go.
#pragma once

#include "harness/commands/report/evidence.hpp"

namespace cuconform {

struct Decision {
  std::string headline;
  Mark mark = Mark::idle;
  ExitStatus status = nothing_new;
  Cell correctness;  // a verdict, and its reason in a sentence
  Cell speed;
  CellList reasons;  // the gravest first
};

Decision decide(const Evidence& evidence, const std::vector<std::string>& missing,
                const Thresholds& thresholds);

std::string decision_rule(const Thresholds& thresholds);
std::string workload_rule(const Thresholds& thresholds);

}  // namespace cuconform
