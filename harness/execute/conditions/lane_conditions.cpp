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

// It may still differ from LAPACK.
bool breaks_no_promise(const Outcome& outcome) {
  return std::ranges::all_of(outcome.failures, &Failure::unpromised);
}

bool went_wrong(const Outcome& outcome) {
  return outcome.state == Outcome::State::error || !breaks_no_promise(outcome);
}

bool judges_values(const Failure& failure) {
  return std::ranges::count(checks_of_every_call, failure.check) == 0;
}

// A condition can still show a crash or a leak in a call whose values are wrong anyway.
bool is_worth_a_condition(const CaseId& id, const Outcome& ordinary) {
  if (ordinary.passed()) return true;
  const Condition condition = id[axis::condition];
  if (ordinary.state != Outcome::State::executed || condition == Condition::tight_limits ||
      condition == Condition::negative_zeros)
    return false;
  return breaks_no_promise(ordinary) ||
         (id[axis::sequence] == 0 && std::ranges::all_of(ordinary.failures, judges_values));
}

// The failures of both calls. Only those that the condition brought on are blamed on it.
Outcome combined(Outcome ordinary, Outcome conditional) {
  if (!ordinary.passed()) {
    std::erase_if(conditional.failures, [&](const Failure& failure) {
      return failure.unpromised || (went_wrong(ordinary) && judges_values(failure));
    });
    if (!went_wrong(conditional)) return ordinary;
  }
  for (Failure& failure : conditional.failures)
    failure.symptoms.emplace_back(symptom::passes_ordinarily);
  std::ranges::move(ordinary.failures, std::back_inserter(conditional.failures));
  return conditional;
}

}  // namespace

// The ordinary call is the warm-up, and shows that the condition is to blame for what follows. For
// stream_order it is made on another stream, which the handle must then forget.
Outcome Lane::execute_conditionally(Record& record, const Job& job, const StoredInput* stored) {
  if (!caller_) return execute_under_the_condition(record, job);
  CaseId plain = without_conditions(job.id);
  if (record.scheduling.promise == Promise::stream_order)
    plain = plain.with(axis::mode, static_cast<Index>(Mode::thread_stream));
  Outcome ordinary =
      record_and_run({plain, job.budget, job.timer, job.measures_input, false, true}, stored);
  if (!is_worth_a_condition(job.id, ordinary)) return ordinary;

  record.scheduling.seconds_blocked =
      std::min(least_seconds_blocked + seconds_of_the_last_call_, most_seconds_blocked);
  // A condition that cannot be set up must not hide what the ordinary call showed.
  try {
    const Job untimed{job.id, job.budget, nullptr, job.measures_input};
    return combined(ordinary, execute_under_the_condition(record, untimed));
  } catch (const Unavailable&) {
    if (ordinary.passed()) throw;
  } catch (const TooLarge&) {
    if (ordinary.passed()) throw;
  }
  return ordinary;
}

Outcome Lane::execute_under_the_condition(Record& record, const Job& job) {
  if (record.scheduling.condition == Condition::tight_limits)
    tighten_limits(record, job.id, version_of(job.id));
  Outcome outcome = caller_ && job.id[axis::sequence] != 0 ? execute_sequence(job)
                                                           : execute_until_blocked(record, job);
  suits_a_bundle_ = false;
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
  if (!went_wrong(run_on_a_new_thread(id, budget))) return false;
  const Caller::NewHandles handles(caller_);
  const Caller::NewHandles blocking_handles(blocking_caller_);
  return went_wrong(run_on_a_new_thread(id, budget));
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
      while (done < calls.size() && !went_wrong(outcome))
        outcome = run_on_a_new_thread(calls[done++], job.budget);
    }
    if (!went_wrong(outcome)) return outcome;
    const CaseId& failed = calls[done - 1];
    if (done < calls.size() && fails_on_any_handle(failed, job.budget)) {
      calls.erase(calls.begin() + static_cast<Index>(done) - 1);
      continue;
    }
    const std::string where = fmt::format("in call {} on a new handle, {}: ", done, failed.text());
    if (outcome.state == Outcome::State::error) outcome.reason.insert(0, where);
    for (Failure& failure : outcome.failures) failure.message.insert(0, where);
    return outcome;
  }
}

}  // namespace cuconform
