// Finds cases for every kernel that a library's heuristic chooses, so that no table need name them.
#pragma once

#include "harness/model/cases/case_id.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// What the heuristic offers for each of these cases, the best first.
using AskHeuristic = std::function<std::vector<Outcome>(const std::vector<CaseId>&)>;

struct ChosenCases {
  std::vector<std::string> ids;  // sorted
  Index kernels = 0;
};

// A kernel counts if it is the first choice for some candidate. It gets the smallest such case, and
// the smallest that fits it in each way, among the candidates and that case's neighbours. A case
// whose very question fails is chosen too.
ChosenCases search_for_kernels(const std::vector<CaseId>& candidates, const AskHeuristic& ask);

}  // namespace cuconform
