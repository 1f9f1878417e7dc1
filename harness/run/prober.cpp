#include "harness/run/prober.hpp"

#include <set>

#include "harness/run/signals.hpp"
#include "harness/run/startup.hpp"

namespace cuconform {
namespace {

// What the worker has said so far about a list of cases.
struct Answers {
  std::vector<Outcome> outcomes;
  std::set<Index> in_flight;
  std::size_t finished = 0;
  std::string context_error;

  void take(const Message& message) {
    if (const auto* started = std::get_if<message::Started>(&message)) {
      in_flight.insert(started->position);
    } else if (const auto* done = std::get_if<message::Finished>(&message)) {
      outcomes.at(done->position) = done->outcome;
      in_flight.erase(done->position);
      ++finished;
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

Outcome Prober::run_alone(const Probe& probe, double timeout_seconds) {
  return run_together({probe}, timeout_seconds).front();
}

std::vector<Outcome> Prober::run_together(const std::vector<Probe>& probes,
                                          double timeout_seconds) {
  if (!worker_) restart();
  std::vector<Message> assignments;
  assignments.reserve(probes.size());
  for (const auto& [id, input, timed] : probes)
    assignments.emplace_back(message::Assignment{std::ssize(assignments), id.text(),
                                                 probes.size() == 1, input ? *input : StoredInput(),
                                                 timed});
  worker_->send(assignments);

  Answers answers{{probes.size(), {Outcome::State::error, "the worker ended first"}}};
  std::optional<double> timed_out;
  for (Deadline next_word(timeout_seconds); !timed_out;) {
    stop_if_asked();
    const auto messages = worker_->receive(std::chrono::milliseconds(50));
    if (!messages) break;
    for (const Message& message : *messages) answers.take(message);
    if (answers.finished == probes.size()) return answers.outcomes;
    if (!messages->empty()) next_word = Deadline(timeout_seconds);
    if (next_word.passed()) timed_out = timeout_seconds;
  }

  const WorkerProcess::Death death = worker_->end();
  worker_.reset();
  if (timed_out || !death.from_outside || !answers.context_error.empty())
    for (const Index position : answers.in_flight)
      answers.outcomes[position] = {.failures = {death.failure(answers.context_error, timed_out)}};
  return answers.outcomes;
}

}  // namespace cuconform
