#include "harness/schedule/workload_plan.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "harness/results/workload.hpp"

namespace cuconform {
namespace {

std::uint64_t hash_of_case(const CaseId& id) {
  const std::string text = id.text();
  return XXH3_64bits(text.data(), text.size());
}

// The call's own case is timed and its bits are compared, so a seed only adds to it.
PlannedCall planned_call(const WorkloadCall& call, Index seed) {
  PlannedCall planned{call.id.text(), call.count, {call.id.text()}};
  const Index shifted = (call.id[axis::seed] + seed) % (axis::seed.highest + 1);
  for (const CaseId& id : cases_for_call(call.id.with(axis::seed, shifted)))
    if (id.text() != planned.id) planned.cases.push_back(id.text());
  return planned;
}

}  // namespace

WorkloadPlan::WorkloadPlan(const std::string& file, Index seed,
                           const std::function<bool(const std::string&)>& is_wanted) {
  const Workload recorded = Workload::read(file);
  if (recorded.calls.empty()) throw UsageError(file + ": it has no calls");
  workload = {std::filesystem::path(file).filename(), recorded.left_out};
  std::uint64_t of_calls = 0;
  std::uint64_t of_cases = 0;
  for (const WorkloadCall& call : recorded.calls) {
    of_calls += hash_of_case(call.id);
    for (const CaseId& id : cases_for_call(call.id)) of_cases += hash_of_case(id);
    if (is_wanted(call.id.text()))
      workload.calls.push_back(planned_call(call, seed));
    else
      workload.unselected += call.count;
  }
  tier = fmt::format("{}{:012x}", workload_tier_prefix, of_calls >> 16);
  cases_hash = fmt::format("{:016x}", of_cases);
}

}  // namespace cuconform
