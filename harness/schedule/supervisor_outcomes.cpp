// The part of Supervisor that decides what becomes of a case once its worker answers or dies.
#include <fmt/format.h>

#include <algorithm>

#include "harness/model/text/names.hpp"
#include "harness/schedule/supervisor.hpp"

namespace cuconform {
namespace {

// The kernel's out-of-memory killer looks like any other kill, but comes again for the same case.
constexpr int kills_before_running_alone = 3;
constexpr int kills_before_giving_up = 10;
constexpr int most_idle_deaths = 10;

}  // namespace

bool Supervisor::take_messages(BackgroundStore& store, GpuWorker& gpu_worker) {
  auto messages = gpu_worker.worker->receive(std::chrono::milliseconds(0));
  if (!messages) return false;
  for (Message& message : *messages) {
    if (auto* finished = std::get_if<message::Finished>(&message))
      finish(store, gpu_worker, finished->position, std::move(finished->outcome));
    else if (const auto* lost = std::get_if<message::Lost>(&message))
      gpu_worker.context_error = lost->error;
    else
      throw CannotRun(std::get<message::Refused>(message).reason);
  }
  return true;
}

void Supervisor::requeue(Task task, bool alone) {
  task.alone = task.alone || alone;
  task.started.reset();
  (task.alone ? waiting_alone_ : waiting_).push_back(std::move(task));
}

void Supervisor::settle(BackgroundStore& store, const Task& task, const Outcome& outcome) {
  case_times_.add(outcome.seconds);
  if (outcome.passed() && !(shares_ && shares_->has_limits_for(*task.symbol))) {
    keep(store, task, result_of_a_pass(*task.symbol, task.size, outcome));
    return;
  }
  const CaseId id = task.id();
  CaseResult result = judge(id, outcome, known_.bugs, environment().platform());
  if (fails_the_run(result.verdict, false)) result.message.insert(0, on_gpu(task.gpu));
  if (shares_) shares_->complete_exposures(id, outcome, result);
  keep(store, task, std::move(result));
}

void Supervisor::keep(BackgroundStore& store, const Task& task, CaseResult&& result) {
  if (steering_) steering_->learn(task.position, task.id(), result);
  store.add(task.position, std::move(result));
}

void Supervisor::finish(BackgroundStore& store, GpuWorker& gpu_worker, Index position,
                        Outcome&& outcome) {
  Task task = std::move(gpu_worker.assigned.extract(position).mapped());
  ++gpu_worker.finished;
  gpu_worker.idle_deaths = 0;
  if (outcome.state == Outcome::State::postponed) {
    task.postponed = true;
    task.started.reset();
    postponed_.push_back(std::move(task));
    return;
  }
  // Lanes share the memory, and whatever a library keeps outside its handles.
  const bool may_be_a_race =
      outcome.fails(status_check) ||
      (!outcome.failures.empty() &&
       may_be_a_known_race(task.id(), outcome, known_.bugs, environment().platform()));
  if (!task.alone && gpu_worker.setup.lanes > 1 &&
      (may_be_a_race || outcome.state == Outcome::State::too_large ||
       outcome.state == Outcome::State::out_of_memory)) {
    if (may_be_a_race) task.beside_others = std::make_shared<Outcome>(std::move(outcome));
    requeue(std::move(task), true);
    return;
  }
  if (task.beside_others && outcome.failures.empty()) {
    outcome = *task.beside_others;
    for (Failure& failure : outcome.failures)
      if (!has_name(failure.symptoms, passes_alone)) failure.symptoms.emplace_back(passes_alone);
  }
  settle(store, task, outcome);
}

void Supervisor::recover(BackgroundStore& store, GpuWorker& gpu_worker,
                         std::optional<double> timeout_seconds) {
  takes_proposals_ = false;
  const WorkerProcess::Death death = gpu_worker.worker->end();
  const std::set<Index> on_lanes = std::exchange(gpu_worker.worker, nullptr)->in_flight();
  const std::string context_error = std::exchange(gpu_worker.context_error, {});
  const Failure failure = death.failure(context_error, timeout_seconds);
  const bool from_outside = death.from_outside && !timeout_seconds && context_error.empty();

  std::vector<Task> in_flight;
  for (auto& [position, task] : std::exchange(gpu_worker.assigned, {})) {
    if (on_lanes.contains(position))
      in_flight.push_back(std::move(task));
    else
      requeue(std::move(task), false);
  }
  std::ranges::sort(in_flight, {}, &Task::position);
  if (in_flight.empty() && ++gpu_worker.idle_deaths > most_idle_deaths)
    throw CannotRun(fmt::format("workers keep dying before they start a case ({})", death.cause));

  if (from_outside) {
    for (Task& task : in_flight)
      if (may_try_again(store, task, death.cause))
        requeue(task, task.kills >= kills_before_running_alone);
  } else if (in_flight.size() == 1 && in_flight[0].alone) {
    const Task& task = in_flight[0];
    const std::chrono::duration<double> ran = Clock::now() - task.started.value_or(Clock::now());
    settle(store, task, {.failures = {failure}, .seconds = ran.count()});
  } else {
    // Stored first, so that a death that no case repeats stays a finding whatever happens next.
    Death record{failure.check,
                 fmt::format("{}{} [{}]", on_gpu(gpu_worker.setup.gpu), failure.message,
                             timeout_seconds ? "hang" : failure.symptoms[0])};
    for (const Task& task : in_flight) {
      record.cases.push_back(task.text);
      requeue(task, true);
    }
    store.caught_up().add(record);
  }
}

bool Supervisor::may_try_again(BackgroundStore& store, Task& task, const std::string& signal) {
  if (++task.kills < kills_before_giving_up) return true;
  settle(store, task,
         {Outcome::State::error, fmt::format("the worker got {} each of the {} times that this "
                                             "case ran; is the job out of memory?",
                                             signal, task.kills)});
  return false;
}

}  // namespace cuconform
