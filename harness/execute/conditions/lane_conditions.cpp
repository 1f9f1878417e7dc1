// The part of Lane that runs a case under a condition, or after a sequence of other calls.
#include <fmt/format.h>

#include "harness/execute/conditions/blocked_stream.hpp"
#include "harness/execute/conditions/tight_limits.hpp"
#include "harness/execute/lane.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// A block must outlast the launches of a call, and is only lost time if the call waits for it.
constexpr double least_seconds_blocked = 0.002;
constexpr double most_seconds_blocked = 0.02;
constexpr double most_seconds_blocked_on_a_slow_host = 2;

bool has_passed(const Outcome& outcome) {
  return outcome.state == Outcome::State::executed && outcome.failures.empty();
}

}  // namespace

// The ordinary call is the warm-up, and shows that the condition is to blame for what follows. For
// stream_order it is made on another stream, which the handle must then forget.
Outcome Lane::execute_conditionally(Record& record, const Job& job, const StoredInput* stored) {
  double seconds = 0;
  if (caller_) {
    CaseId ordinary = without_conditions(job.id);
    if (record.scheduling.promise == Promise::stream_order)
      ordinary = ordinary.with(axis::mode, static_cast<Index>(Mode::thread_stream));
    Outcome outcome =
        record_and_run({ordinary, job.budget, job.timer, job.measures_input, false, true}, stored);
    if (!has_passed(outcome)) return outcome;
    seconds = seconds_of_the_last_call_;
  }
  if (record.scheduling.condition == Condition::tight_limits)
    tighten_limits(record, job.id, version_of(job.id));
  record.scheduling.seconds_blocked =
      std::min(least_seconds_blocked + seconds, most_seconds_blocked);

  const Job untimed{job.id, job.budget, caller_ ? nullptr : job.timer, job.measures_input};
  Outcome outcome = caller_ && job.id[axis::sequence] != 0 ? execute_sequence(job)
                                                           : execute_until_blocked(record, untimed);
  suits_a_bundle_ = false;
  if (caller_)
    for (Failure& failure : outcome.failures)
      failure.symptoms.emplace_back(symptom::passes_ordinarily);
  return outcome;
}

Outcome Lane::execute_until_blocked(Record& record, const Job& job) {
  while (true) try {
      return execute_and_explain(record, job);
    } catch (const NotBlocked&) {
      record.scheduling.seconds_blocked *= 4;
      if (record.scheduling.seconds_blocked > most_seconds_blocked_on_a_slow_host) throw;
    }
}

// A failed call can leave an error in its thread.
Outcome Lane::run_on_a_new_thread(const CaseId& id, Budget budget) {
  return std::async(std::launch::async,
                    [&] {
                      setup_->gpu.use_in_this_thread();
                      return run(id, nullptr, budget);
                    })
      .get();
}

// Either handle alone may be in just the state that a fault needs.
bool Lane::fails_on_any_handle(const CaseId& id, Budget budget) {
  if (has_passed(run_on_a_new_thread(id, budget))) return false;
  const Caller::NewHandles handles(caller_);
  const Caller::NewHandles blocking_handles(blocking_caller_);
  return !has_passed(run_on_a_new_thread(id, budget));
}

// An earlier call that fails by itself is not this case's business, and is left out.
Outcome Lane::execute_sequence(const Job& job) {
  std::vector<CaseId> calls = calls_of_the_sequence(job.id);
  while (true) {
    Outcome outcome;
    std::size_t done = 0;
    {
      const Caller::NewHandles handles(caller_);
      const Caller::NewHandles blocking_handles(blocking_caller_);
      while (done < calls.size() && outcome.failures.empty())
        outcome = run_on_a_new_thread(calls[done++], job.budget);
    }
    if (outcome.failures.empty()) return outcome;
    const CaseId& failed = calls[done - 1];
    if (done < calls.size() && fails_on_any_handle(failed, job.budget)) {
      calls.erase(calls.begin() + static_cast<Index>(done) - 1);
      continue;
    }
    for (Failure& failure : outcome.failures)
      failure.message =
          fmt::format("in call {} on a new handle, {}: {}", done, failed.text(), failure.message);
    return outcome;
  }
}

}  // namespace cuconform
