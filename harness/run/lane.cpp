#include "harness/run/lane.hpp"

#include <fmt/format.h>

#include <chrono>

#include "harness/cases/variations.hpp"
#include "harness/device/spread.hpp"
#include "harness/timing/quiet.hpp"
#include "harness/toolkit/nvml.hpp"
#include "harness/triage/checking.hpp"
#include "harness/triage/control_run.hpp"

namespace cuconform {
namespace {

// The checks keep about this many copies of one member's operands, in double precision.
constexpr double copies_for_checks = 8;

// The manual says nothing of how a routine tells of NaN or Inf in its input.
bool is_unpromised(const Failure& failure) {
  return failure.check == non_finite_check || failure.check == status_check;
}

void require_budget(const Record& record, Budget budget, bool on_gpu) {
  const double image = Image::estimate_bytes(record);
  double host = 2 * image;
  for (const OperandRecord& operand : record.operands)
    host += copies_for_checks * (is_complex(operand.type) ? 16 : 8) *
            static_cast<double>(operand.rows) * static_cast<double>(operand.cols);
  const auto require = [](std::string_view kind, double needed, double allowed) {
    if (needed > allowed)
      throw TooLarge(fmt::format("needs {:.0f} MiB of {} memory, and may have {:.0f}",
                                 needed / (1 << 20), kind, allowed / (1 << 20)));
  };
  require("host", host, budget.host);
  double device = image;
  for (const OperandRecord& operand : record.operands)
    if (on_gpu && !operand.on_host) device += Spread::estimate_bytes(operand);
  require("GPU", device, budget.device);
}

}  // namespace

Lane::Lane(const GpuContext& gpu, std::string bus, LoadedToolkit& toolkit,
           std::map<Library, Version> versions, const std::vector<const Symbol*>& symbols)
    : Lane(&gpu) {
  bus_ = std::move(bus);
  versions_ = std::move(versions);
  Caller& caller = caller_.emplace(gpu, toolkit);
  for (const Symbol* symbol : symbols) caller.prepare(symbol->function);
}

Outcome Lane::run(const CaseId& id, const StoredInput* stored, Budget budget, Timed timed) {
  std::optional<AtWork> at_work;
  std::optional<Timer> timer;
  Sample sample;
  if (timed != Timed::no) {
    const auto take_sample = [&, &lane = at_work.emplace()](const TimedCall& once) {
      const Quiet quiet(lane);
      sample = {1e6 * fastest_call(once), caller_ ? gpu_state(bus_) : GpuState()};
    };
    timer = {{id.symbol().function.name, take_sample}, timed == Timed::checked};
  }

  const auto start = std::chrono::steady_clock::now();
  Outcome outcome;
  try {
    outcome = record_and_run(id, stored, budget, timer ? &*timer : nullptr);
    outcome.sample = sample;
  } catch (const ContextLost&) {
    throw;
  } catch (const Unavailable& reason) {
    outcome = {Outcome::State::unavailable, reason.what()};
  } catch (const TooLarge& reason) {
    outcome = {Outcome::State::too_large, reason.what()};
  } catch (const std::bad_alloc&) {
    outcome = {Outcome::State::too_large, "the host ran out of memory"};
  } catch (const std::exception& error) {
    outcome = {Outcome::State::error, error.what()};
  }
  before_.release_above(Buffer::most_kept);
  after_.release_above(Buffer::most_kept);
  if (caller_) caller_->release_buffers_above(Buffer::most_kept);
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

Outcome Lane::record_and_run(const CaseId& id, const StoredInput* stored, Budget budget,
                             const Timer* timer) {
  const auto version = versions_.find(id.symbol().function.library());
  Record record = Case::record(
      id, stored, version == versions_.end() ? std::nullopt : std::optional(version->second));
  if (caller_) caller_->require_functions(record);
  if (caller_ && !budget.whole_gpu && record.needs_the_whole_gpu())
    return {Outcome::State::postponed};
  require_budget(record, budget, caller_.has_value());

  const bool poisoned = record.read_conventionally_unread(Part::none);
  Outcome outcome = execute(record, id, budget, timer);
  if (outcome.failures.empty()) return outcome;
  if (id[axis::plant] != Plant::none && std::ranges::all_of(outcome.failures, is_unpromised))
    outcome.state = Outcome::State::differs;
  if (!poisoned) return outcome;

  // Poison must not hide an error: the case only differs if it passes with finite values there.
  record.read_conventionally_unread(Part::all);
  Outcome finite = execute(record, id, budget, nullptr);
  if (finite.state == Outcome::State::beyond_lapack) return finite;
  if (finite.failures.empty())
    outcome.state = Outcome::State::differs;
  else
    outcome.failures = std::move(finite.failures);
  return outcome;
}

Caller::Result Lane::call(const Record& record, const Image& image, std::byte* before,
                          std::byte* after, Budget budget, const Timer* timer) {
  if (caller_)
    return caller_->call(record, image, before, after, budget.device,
                         timer ? &timer->stopwatch : nullptr);
  run_control(record, image, before, after);
  if (timer)
    timer->stopwatch.take_sample([&] { return run_control_again(record, image, before, after); });
  return {};
}

Outcome Lane::execute(const Record& record, const CaseId& id, Budget budget, const Timer* timer) {
  const Image image(record);
  std::byte* before = before_.reserve(image.bytes());
  std::byte* after = after_.reserve(image.bytes());

  Caller::Result called = call(record, image, before, after, budget, timer);
  if (caller_ && called.completed && record.promise == Promise::same_bits) {
    const std::vector<std::byte> first(after, after + image.bytes());
    called = caller_->call(record, image, before, after, budget.device);
    if (const auto name = image.first_result_that_differs(first.data(), after); !name.empty())
      called.failures.push_back(
          {.check = "same-bits", .message = fmt::format("the same call gave another {}", name)});
  }

  Outcome outcome{.failures = std::move(called.failures), .input_hash = image.hash_inputs(before)};
  if (auto trespass = check_guards(image, before, after))
    outcome.failures.push_back(*std::move(trespass));
  // A fault of the call as a whole is put down to its first member.
  for (Failure& failure : outcome.failures) failure.input = measure_input(record, image, before, 0);
  if (!called.completed || (timer && !timer->checked)) return outcome;

  // The tests show that LAPACK passes the generated inputs. Of a user's, nobody knows.
  std::optional<ControlRun> control;
  const auto beyond_lapack = [&](Index member) {
    if (id.data().empty()) return false;
    if (!control) control.emplace(record);
    const std::string_view check = control->failed_check(member);
    if (!check.empty() && outcome.reason.empty())
      outcome.reason = fmt::format("LAPACK fails the {} check on matrix {}, so it cannot be judged",
                                   check, id[axis::member] + member);
    return !check.empty();
  };
  check_members(record, image, before, after, id[axis::member], outcome, beyond_lapack);
  if (control && outcome.failures.empty()) outcome.state = Outcome::State::beyond_lapack;
  return outcome;
}

}  // namespace cuconform
