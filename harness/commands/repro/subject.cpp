#include "harness/commands/repro/subject.hpp"

#include "harness/execute/conditions/tight_limits.hpp"
#include "harness/schedule/control_opinion.hpp"
#include "harness/schedule/run.hpp"
#include "harness/triage/hazards.hpp"

namespace cuconform {

Subject::Subject(message::Setup setup, const KnownBugs& known, double timeout_seconds,
                 bool allow_hangs)
    : known_(known),
      prober_(std::move(setup)),
      environment_(prober_.restart()),
      timeout_(timeout_seconds > 0 ? timeout_seconds : default_timeout(Tier::quick, environment_)),
      allow_hangs_(allow_hangs) {}

Trial Subject::run(const Probe& probe, const Deadline& deadline) {
  if (!allow_hangs_ &&
      Hazards(known_.bugs, environment_.platform()).bug_that_hangs(probe.id) != nullptr)
    return {probe, {Outcome::State::held_back}};
  const double patience = std::min(timeout_, deadline.seconds_left());
  Outcome outcome = prober_.run_alone(probe, patience);
  if (patience < timeout_ && outcome.fails(timeout_check))
    outcome = {Outcome::State::error, "the time budget ran out"};
  return {probe, std::move(outcome)};
}

CaseResult Subject::result_of(const Trial& trial) const {
  CaseResult result = judge(trial.probe.id, trial.outcome, known_.bugs, environment_.platform());
  result.id = trial.probe.id.text();
  result.symbol = trial.probe.id.symbol().name();
  return result;
}

FailureKind Subject::kind_of(const Trial& trial, const Failure& failure) const {
  const CaseResult result =
      result_of({trial.probe, {.state = trial.outcome.state, .failures = {failure}}});
  return {result.verdict, failure.check, failure.symptoms, result.bug};
}

FailureKind Subject::kind_of(const Trial& trial) const {
  for (const Failure& failure : trial.outcome.failures)
    if (FailureKind kind = kind_of(trial, failure); kind.verdict != Verdict::known) return kind;
  return kind_of(trial, trial.outcome.failures.at(0));
}

const Failure* Subject::failure_like(const FailureKind& kind, const Trial& trial) const {
  for (const Failure& failure : trial.outcome.failures)
    if (kind_of(trial, failure) == kind) return &failure;
  return nullptr;
}

std::vector<const Symbol*> other_types_of(const Symbol& symbol) {
  std::vector<const Symbol*> symbols;
  for (const Symbol& other : catalog())
    if (other.body == symbol.body && other.form == symbol.form && other.axes == symbol.axes &&
        other.function.library() == symbol.function.library())
      symbols.push_back(&other);
  return symbols;
}

Record record_of(const Probe& probe, std::optional<Version> version) {
  Record record = Case::record(probe.id, probe.input.get(), version);
  if (record.scheduling.condition == Condition::tight_limits)
    tighten_limits(record, probe.id, version);
  record.read_conventionally_unread(Part::all);
  return record;
}

std::string objection_of_the_control(const Probe& probe) {
  return objection_of_the_control(probe.id, probe.input.get());
}

}  // namespace cuconform
