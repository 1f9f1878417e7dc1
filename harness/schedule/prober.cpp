#include "harness/schedule/prober.hpp"

#include "harness/schedule/signals.hpp"
#include "harness/schedule/startup.hpp"

namespace cuconform {
namespace {

constexpr auto no_answer = "the worker ended first";

// What the worker has said so far about a list of cases.
struct Answers {
  std::vector<Outcome> outcomes;
  std::set<Index> finished;
  std::string context_error;

  void take(const Message& message) {
    if (const auto* done = std::get_if<message::Finished>(&message)) {
      outcomes.at(done->position) = done->outcome;
      finished.insert(done->position);
    } else if (const auto* lost = std::get_if<message::Lost>(&message)) {
      context_error = lost->error;
    } else {
      throw CannotRun(std::get<message::Refused>(message).reason);
    }
  }
};

}  // namespace

Environment Prober::restart() {
  worker_.reset();
  return start_worker(setup_, worker_).environment;
}

bool Prober::was_killed(const Outcome& outcome) { return outcome.reason == no_answer; }

Outcome Prober::run_alone(const Probe& probe, double timeout_seconds) {
  return run_together({probe}, timeout_seconds).front();
}

std::vector<Outcome> Prober::ask_about(const std::vector<CaseId>& cases, double timeout_seconds) {
  std::vector<Outcome> outcomes(cases.size(), {Outcome::State::error, no_answer});
  for (std::size_t left = cases.size() + 1;;) {
    std::vector<Probe> probes;
    for (std::size_t i = 0; i < cases.size(); ++i)
      if (was_killed(outcomes[i])) probes.push_back({.id = cases[i], .only_asks = true});
    if (probes.empty()) return outcomes;
    if (std::exchange(left, probes.size()) == probes.size())
      throw CannotRun("the worker ended before the library's heuristic gave any answer");
    auto answers = run_together(probes, timeout_seconds);
    for (auto next = answers.begin(); Outcome & outcome : outcomes)
      if (was_killed(outcome)) outcome = std::move(*next++);
  }
}

std::vector<Outcome> Prober::run_together(const std::vector<Probe>& probes,
                                          double timeout_seconds) {
  if (!worker_) restart();
  std::vector<Message> assignments;
  assignments.reserve(probes.size());
  for (const auto& [id, input, timed, only_asks] : probes)
    assignments.emplace_back(message::Assignment{std::ssize(assignments), id.text(),
                                                 probes.size() == 1, input ? *input : StoredInput(),
                                                 timed, false, false, only_asks});
  worker_->send(assignments);

  Answers answers{{probes.size(), {Outcome::State::error, no_answer}}};
  std::optional<double> timed_out;
  for (Deadline next_word(timeout_seconds); !timed_out;) {
    stop_if_asked();
    const auto messages = worker_->receive(std::chrono::milliseconds(50));
    if (!messages) break;
    for (const Message& message : *messages) answers.take(message);
    if (answers.finished.size() == probes.size()) return answers.outcomes;
    if (!messages->empty()) next_word = Deadline(timeout_seconds);
    if (next_word.passed()) timed_out = timeout_seconds;
  }

  const WorkerProcess::Death death = worker_->end();
  const auto in_flight = std::exchange(worker_, nullptr)->in_flight();
  if (timed_out || !death.from_outside || !answers.context_error.empty())
    for (const Index position : in_flight)
      if (!answers.finished.contains(position))
        answers.outcomes[position] = {
            .failures = {death.failure(answers.context_error, timed_out)}};
  return answers.outcomes;
}

}  // namespace cuconform
