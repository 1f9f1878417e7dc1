#include "harness/execute/caller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <ranges>

#include "harness/execute/conditions/leak_search.hpp"
#include "harness/execute/gpu_turn.hpp"
#include "harness/execute/sequence.hpp"
#include "harness/execute/staged.hpp"
#include "harness/model/cases/heuristic.hpp"

namespace cuconform {
namespace {

// Of a small case's operands and their tail together.
constexpr Index block_with_a_tail = Index{4} << 20;

// Small enough for driver calls to count, and with nothing that depends on how it is copied.
bool may_share_transfers(const Record& record, const Image& image) {
  return image.bytes() <= block_with_a_tail / 16 && record.scheduling.promise == Promise::none &&
         record.scheduling.condition == Condition::none &&
         std::ranges::none_of(record.operands,
                              [](const OperandRecord& each) { return each.span.has_value(); });
}

// Operands on the host would lie where the tail's copies do.
bool may_have_a_tail(const Record& record, const Image& image, double budget) {
  return std::ranges::count(record.calls.workspaces, false, &WorkspaceRecord::on_host) > 0 &&
         may_share_transfers(record, image) && image.bytes() == image.device_bytes() &&
         budget >= 8.0 * block_with_a_tail;
}

CUstream_st* stream_for_this_thread(const GpuContext& gpu, bool blocking) {
  gpu.use_in_this_thread();
  return gpu.new_stream(blocking);
}

}  // namespace

Caller::Caller(const GpuContext& gpu, LoadedToolkit& toolkit, bool blocking_stream)
    : gpu_(gpu),
      toolkit_(toolkit),
      stream_(stream_for_this_thread(gpu, blocking_stream)),
      start_(gpu.new_event()),
      stop_(gpu.new_event()),
      operands_(&gpu, Memory::device),
      other_work_(&gpu, Memory::device),
      guard_pages_(gpu, stream_),
      workspaces_(gpu, stream_),
      bundle_on_host_(&gpu, Memory::pinned),
      bundle_workspaces_(gpu, stream_) {}

void* Caller::address_of(const Function& function) {
  const auto known = addresses_.find(function.name);
  if (known != addresses_.end()) return known->second;
  return addresses_[function.name] = toolkit_.symbol(function.library(), function.name);
}

void* Caller::handle(const HandleKind& kind) {
  void*& handle = handles_[&kind];
  if (!handle) handle = create_handle(kind, toolkit_, stream_);
  return handle;
}

CUstream_st* Caller::stream_of(StreamKind kind) {
  if (kind == StreamKind::own) return stream_;
  if (kind != StreamKind::green) return default_stream(kind);
  if (!green_stream_) green_stream_ = gpu_.new_green_stream();
  if (!green_stream_) throw Unavailable("the driver cannot create a green context on this GPU");
  return green_stream_;
}

void Caller::prepare(const Function& function) {
  const HandleKind* kind = function.signature->handle;
  if (kind && address_of(function)) handle(*kind);
}

void Caller::require_functions(const Record& record) {
  const auto require = [&](const Function& function) {
    if (address_of(function)) return;
    if (!toolkit_.has(function.library()))
      throw Unavailable(fmt::format("the toolkit has no lib{}", function.library()->name));
    throw Unavailable(fmt::format("the toolkit has no {}", function.name));
  };
  // From the end, so that the reason names the routine and not its workspace query.
  for (const Step& step : record.calls.steps | std::views::reverse) require(step.function);
  if (record.calls.next_call) require(record.calls.next_call->function);
  for (const auto& [undone, step] : record.calls.cleanups) require(step.function);
}

Caller::NewHandles::NewHandles(std::optional<Caller>& caller)
    : caller_(caller ? &*caller : nullptr) {
  if (caller_) usual_.swap(caller_->handles_);
}

Caller::NewHandles::~NewHandles() {
  if (!caller_) return;
  caller_->destroy_handles();
  caller_->handles_ = std::move(usual_);
}

// That waits for the whole GPU, and so must not fall into another lane's turn.
void Caller::destroy_handles() {
  const GpuTurn turn({});
  std::erase_if(handles_, [&](const auto& each) {
    const auto& [kind, handle] = each;
    if (handle) destroy_handle(*kind, toolkit_, handle);
    return kind->destroy.has_value();
  });
}

void Caller::replace_handles_after(const std::vector<Failure>& failures) {
  const auto broke_down = [](const Failure& failure) {
    return (failure.check == status_check || failure.check == "clean-up") &&
           (failure.symptoms.at(0).ends_with("_EXECUTION_FAILED") ||
            failure.symptoms.at(0).ends_with("_INTERNAL_ERROR"));
  };
  if (std::ranges::any_of(failures, broke_down)) destroy_handles();
}

Caller::Result Caller::call(const Record& record, const Image& image, std::byte* before,
                            std::byte* after, double budget, const Stopwatch* stopwatch) {
  Staged staged{record, image, before, after, operands_.reserve(image.device_bytes()), budget};
  for (std::size_t i = 0; i < record.operands.size(); ++i)
    if (record.operands[i].span) staged.spreads.try_emplace(i, gpu_, stream_, record, image, i);
  return fill_and_call(staged, stopwatch, nullptr);
}

Caller::Result Caller::fill_and_call(Staged& staged, const Stopwatch* stopwatch,
                                     DeviceImage* resident) {
  const Scheduling& scheduling = staged.record.scheduling;
  if (scheduling.has_unmapped_pages()) {
    guard_pages_.start_case(staged.record, staged.image, staged.device, staged.after);
    staged.pages = &guard_pages_;
  }
  if (resident)
    resident->fill(staged.before, staged.address_of());
  else
    staged.image.fill(staged.before, staged.address_of());
  if (scheduling.condition == Condition::repeated_calls) return call_until_a_leak_shows(staged);
  return stopwatch ? call_repeatedly(staged, *stopwatch) : call_once(staged);
}

Caller::Result Caller::call_until_a_leak_shows(Staged& staged) {
  const GpuTurn turn(staged.record.scheduling);
  std::optional<Failure> leak;
  const auto search = [&](const TimedCall& call) {
    leak = search_for_a_leak(gpu_, [&] { return call().host_seconds > 0; });
  };
  const Step& routine = *std::ranges::find(staged.record.calls.steps, true, &Step::is_the_routine);
  Result result = call_repeatedly(staged, {routine.function.name, search});
  if (leak) result.failures.push_back(*std::move(leak));
  return result;
}

Caller::Result Caller::call_with_tail(const Record& record, const Image& image, std::byte* before,
                                      std::byte* after, double budget) {
  if (!may_have_a_tail(record, image, budget)) return call(record, image, before, after, budget);
  Staged staged{record, image, before, after, operands_.reserve(block_with_a_tail), budget};
  image.fill(before, staged.address_of());
  const Index end = image.bytes();
  const Index poisoned = workspaces_.tail_bytes_to_poison();
  fill_with_poison(before + end, poisoned);
  staged.tail = {staged.device + end, block_with_a_tail - end, poisoned, after + end};

  Result result = call_once(staged);
  result.used_the_tail = workspaces_.tail_bytes_to_download() > 0;
  return result;
}

Caller::Result Caller::call(const Record& record, const Image& image, DeviceImage& operands,
                            std::byte* before, std::byte* after, double budget,
                            const Stopwatch* stopwatch) {
  Staged staged{record, image, before, after, operands.after(), budget, {}, operands.before()};
  return fill_and_call(staged, stopwatch, &operands);
}

// A mode or a descriptor is undone only once the stream has finished, too late for the next case.
bool Caller::can_bundle(const Record& record, const Image& image) {
  const Scheduling& scheduling = record.scheduling;
  return may_share_transfers(record, image) && record.calls.cleanups.empty() &&
         !scheduling.needs_the_whole_gpu() && !scheduling.shared_handle &&
         !scheduling.default_stream;
}

Caller::Result Caller::call_once(Staged& staged) {
  const Index bytes = staged.image.device_bytes();
  const GpuTurn turn(staged.record.scheduling);
  const auto start = std::chrono::steady_clock::now();
  if (!staged.inputs)
    gpu_.upload(staged.device, staged.before, bytes + (staged.tail ? staged.tail->poisoned : 0),
                stream_);
  else if (bytes > 0)
    gpu_.copy(staged.device, staged.inputs, bytes, stream_);
  Result result = run_sequence(staged, nullptr);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  workspaces_.check_guards(result.failures);
  return result;
}

// The inputs come from a copy on the device, and the results travel only once. A pause for the bus
// before each call would leave the host's caches cold, and a short call up to twice as slow.
Caller::Result Caller::call_repeatedly(Staged& staged, const Stopwatch& stopwatch) {
  const Index bytes = staged.image.device_bytes();
  staged.budget -= static_cast<double>(bytes);
  const std::byte* inputs = staged.inputs;
  if (!inputs) {
    std::byte* const copy = other_work_.reserve(bytes);
    gpu_.upload(copy, staged.before, bytes, stream_);
    gpu_.wait_for(stream_);
    inputs = copy;
  }
  Result result;
  const auto once = [&] { result = run_sequence(staged, &stopwatch); };
  const bool leaves_errors =
      staged.record.calls.steps.back().function.library()->conventions.leaves_errors_behind;
  stopwatch.take_sample([&] {
    if (bytes > 0) gpu_.copy(staged.device, inputs, bytes, stream_);
    if (leaves_errors)
      std::async(std::launch::async, [&] {
        gpu_.use_in_this_thread();
        once();
      }).get();
    else
      once();
    return result.completed && result.failures.empty() ? result.time : CallTime();
  });
  download(staged, result);
  gpu_.wait_for(stream_);
  workspaces_.check_guards(result.failures);
  return result;
}

Caller::Result Caller::run_sequence(Staged& staged, const Stopwatch* stopwatch) {
  auto& [record, image, before, after, device, budget, spreads, inputs, tail, pages] = staged;
  const Index on_device = image.device_bytes();
  std::memcpy(after + on_device, before + on_device, image.bytes() - on_device);
  for (auto& [operand, spread] : spreads) spread.upload(before);
  if (pages) pages->copy_in();

  workspaces_.start_case(budget - static_cast<double>(on_device), tail);
  workspaces_.set_condition(record.scheduling, guard_pages_);
  Sequence sequence(*this, workspaces_, record, image, device, after, staged.address_of());
  if (stopwatch) sequence.time(stopwatch->function);
  // Waiting comes first, whatever happened: a status is no verdict if the context was ruined.
  const auto finish = [&] {
    gpu_.wait_for(stream_);
    sequence.streams().after_the_download();
    return sequence.clean_up();
  };
  Result result;
  try {
    result = sequence.run_steps();
    if (auto failure = sequence.run_next_call()) result.failures.push_back(*std::move(failure));
    if (record.scheduling.default_stream) gpu_.wait_for_every_stream();
    if (!stopwatch) download(staged, result);
  } catch (...) {
    finish();
    throw;
  }
  std::ranges::move(finish(), std::back_inserter(result.failures));
  if (const auto on_the_host = sequence.host_seconds())
    result.time = {gpu_.seconds_between(start_, stop_), *on_the_host};
  return result;
}

void Caller::download(Staged& staged, Result& result) {
  if (staged.pages) staged.pages->copy_out();
  if (!staged.inputs)
    gpu_.download(staged.after, staged.device,
                  staged.image.device_bytes() + workspaces_.tail_bytes_to_download(), stream_);
  workspaces_.download_guards();
  for (auto& [operand, spread] : staged.spreads)
    if (auto failure = spread.download(staged.after))
      result.failures.push_back(*std::move(failure));
}

Outcome Caller::ask_the_heuristic(const CaseId& id, const Record& record) {
  const Function& routine = id.symbol().function;
  const auto& steps = record.calls.steps;
  const auto first_call = std::ranges::find(steps, id.symbol().name(),
                                            [](const Step& step) { return step.function.name; });
  const auto offer =
      std::ranges::find(first_call->arguments, Argument::Kind::offer, &Argument::kind);
  if (offer == first_call->arguments.end())
    throw Unavailable("the routine is called before the heuristic is asked");

  // Descriptors take the operands' addresses, but nothing reads them.
  const Image image(record);
  std::byte* const nowhere = operands_.reserve(1);
  workspaces_.start_case(HUGE_VAL);
  Sequence sequence(
      *this, workspaces_, record, image, nowhere, nowhere,
      [&](std::size_t operand, Index) { return nowhere + image.member_offset(operand, 0) % 256; });
  Outcome outcome;
  try {
    Result result = sequence.run_steps(first_call - steps.begin());
    outcome.failures = std::move(result.failures);
    const auto symbol = [&](const char* name) { return address_of({name, routine.signature}); };
    for (Index i = 0; result.completed && i < sequence.offers(*offer); ++i)
      outcome.offers.push_back(
          heuristic_of(id.symbol())->describe(id, record, sequence.offer(*offer, i), symbol));
  } catch (...) {
    sequence.clean_up();
    throw;
  }
  sequence.clean_up();
  return outcome;
}

void Caller::release_buffers_above(Index bytes) {
  operands_.release_above(bytes);
  other_work_.release_above(bytes);
  guard_pages_.release_above(bytes);
  workspaces_.release_above(bytes);
  bundle_workspaces_.release_above(bytes);
}

}  // namespace cuconform
