#include "harness/results/call_results.hpp"

#include <fmt/format.h>

namespace cuconform {
namespace {

// A wrong result settles a call, and a pass does so only if its other cases ran too.
std::ptrdiff_t rank_in_a_call(std::optional<Verdict> verdict) {
  constexpr std::array<std::optional<Verdict>, 10> gravest_first{
      Verdict::fail, Verdict::crash,   Verdict::timeout,     Verdict::known,   Verdict::error,
      std::nullopt,  Verdict::skipped, Verdict::unavailable, Verdict::differs, Verdict::pass};
  return std::ranges::find(gravest_first, verdict) - gravest_first.begin();
}

CallResult result_of_call(const PlannedCall& planned, const CaseStore& store) {
  CallResult call{planned.id, planned.count, Verdict::pass};
  for (const std::string& id : planned.cases) {
    const std::optional<CaseResult> result = store.result_of(id);
    if (result && id == planned.id && result->output_hash != 0) {
      call.input_hash = result->input_hash;
      call.output_hash = fmt::format("{:016x}", result->output_hash);
    }
    const auto verdict = result ? std::optional(result->verdict) : std::nullopt;
    if (rank_in_a_call(verdict) >= rank_in_a_call(call.verdict)) continue;
    call.verdict = verdict;
    call.example = id;
    call.check = result ? result->check : "";
    // A failure also names a bug that it only resembles.
    call.bug = result && !fails_the_run(result->verdict, false) ? result->bug : "";
  }
  return call;
}

}  // namespace

CallResult::State CallResult::state() const {
  if (!verdict || !was_executed(*verdict)) return not_run;
  return verdict == Verdict::pass || verdict == Verdict::differs ? right : wrong;
}

Index count_of(const CallResults& calls) {
  Index count = 0;
  for (const CallResult* call : calls) count += call->count;
  return count;
}

std::optional<WorkloadResults> WorkloadResults::of(const CaseStore& store) {
  const PlannedWorkload& planned = store.settings().workload;
  if (planned.calls.empty()) return std::nullopt;
  WorkloadResults results{planned.name, planned.left_out, planned.unselected};
  for (const PlannedCall& call : planned.calls)
    results.calls.push_back(result_of_call(call, store));
  return results;
}

CallResults WorkloadResults::those(CallResult::State state) const {
  CallResults found;
  for (const CallResult& call : calls)
    if (call.state() == state) found.push_back(&call);
  return found;
}

Index WorkloadResults::all_calls() const {
  Index count = left_out + unselected;
  for (const CallResult& call : calls) count += call.count;
  return count;
}

}  // namespace cuconform
