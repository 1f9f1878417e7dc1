#pragma once

#include "harness/model/environment.hpp"
#include "harness/schedule/worker_process.hpp"
#include "harness/triage/verdict.hpp"

namespace cuconform {

// A case to try, with its input if that is stored and the worker does not have it.
struct Probe {
  CaseId id;
  std::shared_ptr<const StoredInput> input;
  Timed timed = Timed::no;
  bool only_asks = false;  // which kernels the heuristic offers
};

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  double seconds_left() const {
    return seconds_ -
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  bool passed() const { return seconds_left() <= 0; }

 private:
  double seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Asks a worker about single cases, and stores nothing. A death is an outcome like any other, and
// the next question starts a new worker. Every method may throw CannotRun.
class Prober {
 public:
  // Goes on with `worker`, if there is one.
  explicit Prober(message::Setup setup, std::unique_ptr<WorkerProcess> worker = nullptr)
      : setup_(std::move(setup)), worker_(std::move(worker)) {}

  const message::Setup& setup() const { return setup_; }
  bool has_worker() const { return worker_ != nullptr; }
  // In a fresh process from here on.
  Environment restart();
  // The worker ended, through no fault of the case.
  static bool was_killed(const Outcome& outcome);
  Outcome run_alone(const Probe& probe, double timeout_seconds);
  // On all lanes at once.
  std::vector<Outcome> run_together(const std::vector<Probe>& probes, double timeout_seconds);
  // The heuristic's offers. Cases that a death took with it are asked again.
  std::vector<Outcome> ask_about(const std::vector<CaseId>& cases, double timeout_seconds);

 private:
  message::Setup setup_;
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace cuconform
