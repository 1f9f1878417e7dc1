#include "harness/results/compare/workload_change.hpp"

#include "harness/model/stable_sort.hpp"

namespace cuconform {
namespace {

// Only the calls whose time has changed beyond their noise add up to a verdict.
Speed speed_of_the_total(const WorkloadChange& workload, const RunSummary& base,
                         const RunSummary& now, Tolerance tolerance) {
  if (base.environment.gpu() != now.environment.gpu()) return Speed::unsure;
  double surely_added = 0;
  double perhaps_added = 0;
  double perhaps_saved = 0;
  for (const WorkloadChange::Time& time : workload.times) {
    const SpeedChange& change = time.change;
    if (change.speed == Speed::slower || change.speed == Speed::faster)
      surely_added += time.added_us();
    if (change.speed != Speed::unsure) continue;
    const double base_us = static_cast<double>(time.call->count) * change.base_us;
    // A disturbed baseline can hide a slowdown.
    const GpuState& gpu = base.timings.at(time.call->id).gpu;
    const double at_most = change.high * (gpu.busy || gpu.throttled ? 2 : 1);
    perhaps_added += base_us * std::max(at_most - 1, 0.0);
    perhaps_saved += base_us * std::max(1 - change.low, 0.0);
  }
  const double allowed = workload.base_us * tolerance.percent / 100;
  if (surely_added - perhaps_saved > allowed) return Speed::slower;
  if (surely_added + perhaps_added > allowed) return Speed::unsure;
  return surely_added + perhaps_added < -allowed ? Speed::faster : Speed::same;
}

}  // namespace

WorkloadChange::WorkloadChange(const RunSummary& base, const RunSummary& now,
                               const std::map<std::string, SpeedChange>& timings,
                               Tolerance tolerance) {
  for (const CallResult& call : base.its_workload().calls) before[call.id] = &call;
  for (const CallResult& call : now.its_workload().calls) {
    const CallResult* earlier = in_the_baseline(call);
    if (!earlier) continue;
    counts_differ |= earlier->count != call.count;
    if (earlier->state() == CallResult::wrong && call.state() == CallResult::right)
      fixed.push_back(&call);
    if (!earlier->output_hash.empty() && !call.output_hash.empty() &&
        earlier->input_hash == call.input_hash)
      (earlier->output_hash == call.output_hash ? same_bits : other_bits).push_back(&call);

    const auto timing = timings.find(call.id);
    if (timing == timings.end()) continue;
    times.push_back({&call, timing->second});
    timed += call.count;
    base_us += static_cast<double>(call.count) * timing->second.base_us;
    new_us += static_cast<double>(call.count) * timing->second.new_us;
  }
  sort_stably(times, std::greater(), [](const Time& time) { return std::abs(time.added_us()); });
  if (!times.empty()) speed = speed_of_the_total(*this, base, now, tolerance);
}

const CallResult* WorkloadChange::in_the_baseline(const CallResult& call) const {
  const auto found = before.find(call.id);
  return found == before.end() ? nullptr : found->second;
}

CallResults calls_that_block(const RunSummary& run, bool allow_known_bugs) {
  CallResults calls = run.workload ? run.its_workload().those(CallResult::wrong) : CallResults();
  std::erase_if(calls, [&](const CallResult* call) {
    return call->verdict == Verdict::known &&
           (allow_known_bugs || run.settings.accepted.contains(call->bug));
  });
  return calls;
}

}  // namespace cuconform
