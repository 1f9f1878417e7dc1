#include "harness/device/caller.hpp"

#include <fmt/format.h>

#include <cstring>
#include <ranges>

#include "harness/device/handles.hpp"

namespace cuconform {
namespace {

constexpr Index workspace_guard = 1024;

bool still_poison(const std::byte* bytes, Index parity) {
  const auto pattern = std::bit_cast<std::array<std::byte, 2>>(poison);
  for (Index i = 0; i < workspace_guard; ++i)
    if (bytes[i] != pattern[(i + parity) % 2]) return false;
  return true;
}

}  // namespace

// One pass over a record's steps, with the descriptors and sizes that they make on the way.
class Caller::Sequence {
 public:
  Sequence(Caller& caller, const Record& record, const Image& image, std::byte* device,
           std::byte* host, double budget)
      : caller_(caller),
        record_(record),
        image_(image),
        device_(device),
        host_(host),
        budget_(budget),
        objects_(record.objects),
        sizes_(record.sizes),
        workspaces_(record.sizes.size()) {}

  // Stops at the first call that fails.
  std::optional<Failure> run_steps() {
    for (; steps_done_ < record_.steps.size(); ++steps_done_)
      if (auto failure = invoke(record_.steps[steps_done_])) return failure;
    return std::nullopt;
  }

  std::optional<Failure> run_next_call() {
    auto failure = record_.next_call ? invoke(*record_.next_call) : std::nullopt;
    if (failure) failure->check = "next-call";
    return failure;
  }

  void clean_up() {
    for (const auto& [undone, step] : record_.cleanups | std::views::reverse)
      if (undone < steps_done_) invoke(step);
  }

  void download_workspace_guards() {
    guards_ = caller_.workspace_guards_.reserve(2 * workspace_guard * std::ssize(workspaces_));
    for (Index i = 0; i < std::ssize(workspaces_); ++i) {
      const std::span<std::byte> memory = workspaces_[i];
      if (!memory.data()) continue;
      std::byte* to = guards_ + 2 * workspace_guard * i;
      caller_.gpu_.download(to, memory.data() - workspace_guard, workspace_guard, caller_.stream_);
      caller_.gpu_.download(to + workspace_guard, memory.data() + memory.size(), workspace_guard,
                            caller_.stream_);
    }
  }

  void check_workspace_guards(std::vector<Failure>& failures) const {
    for (Index i = 0; i < std::ssize(workspaces_); ++i) {
      if (!workspaces_[i].data()) continue;
      const Index bytes = std::ssize(workspaces_[i]);
      const std::byte* front = guards_ + 2 * workspace_guard * i;
      const bool front_intact = still_poison(front, 0);
      if (!front_intact || !still_poison(front + workspace_guard, bytes % 2))
        failures.push_back({.check = "workspace-guard",
                            .message = fmt::format("a write {} the workspace of {} bytes",
                                                   front_intact ? "past" : "before", bytes)});
    }
  }

 private:
  static constexpr std::size_t most_parameters = 32;

  // Host memory for an argument that is passed by address. Sizes start dirty.
  struct Cell {
    std::int32_t narrow = -1;
    std::int64_t wide = -1;
  };

  std::optional<Failure> invoke(const Step& step) {
    const Signature& signature = *step.function.signature;
    const std::size_t first = signature.handle ? 1 : 0;
    std::array<Word, most_parameters> words;
    std::array<Cell, most_parameters> cells;
    if (signature.handle) words[0].pointer = caller_.handle(*signature.handle);
    for (std::size_t i = 0; i < step.arguments.size(); ++i)
      words.at(first + i) =
          resolve(step.arguments[i], signature.parameters[first + i], cells.at(i));

    if (const int status = signature.invoke(caller_.address_of(step.function), words.data())) {
      const std::string name = status_name(step.function.library(), status);
      if (name.ends_with("_ARCH_MISMATCH"))
        throw Unavailable(fmt::format("{} has no kernel for this GPU", step.function.name));
      return Failure{.check = std::string(status_check),
                     .symptoms = {name},
                     .message = fmt::format("{} returned {}", step.function.name, status)};
    }
    for (std::size_t i = 0; i < step.arguments.size(); ++i) {
      if (step.arguments[i].kind != Argument::Kind::size_address) continue;
      const Index size =
          words[first + i].pointer == &cells[i].narrow ? cells[i].narrow : cells[i].wide;
      if (size < 0)
        return Failure{
            .check = "workspace-size",
            .message = fmt::format("{} reported a size of {}", step.function.name, size)};
      sizes_[step.arguments[i].value] = size;
    }
    return std::nullopt;
  }

  Word resolve(const Argument& argument, const Parameter& parameter, Cell& cell) {
    switch (argument.kind) {
      case Argument::Kind::integer:
      case Argument::Kind::enumerator:
      case Argument::Kind::null:
        return {.integer = argument.value};
      case Argument::Kind::enumerator_address:
        cell.narrow = static_cast<std::int32_t>(argument.value);
        return {.pointer = &cell.narrow};
      case Argument::Kind::stream:
        return {.pointer = caller_.stream_};
      case Argument::Kind::operand:
        return {.pointer = (record_.operands[argument.value].on_host ? host_ : device_) +
                           image_.argument_offset(argument.value, parameter.pointer_array)};
      case Argument::Kind::object:
        return {.pointer = objects_[argument.value]};
      case Argument::Kind::object_address:
        return {.pointer = static_cast<void*>(&objects_[argument.value])};
      case Argument::Kind::size:
        return {.integer = size(argument.value)};
      case Argument::Kind::size_address:
        if (parameter.element_bytes == sizeof cell.narrow) return {.pointer = &cell.narrow};
        return {.pointer = &cell.wide};
      case Argument::Kind::workspace:
        return {.pointer = workspace(argument.value, std::max<Index>(parameter.element_bytes, 1))};
    }
    throw std::logic_error("unknown kind of argument");
  }

  Index size(Index index) const {
    const std::optional<Index> size = sizes_[index];
    if (!size) throw std::logic_error("a workspace is used before its size is known");
    return *size;
  }

  std::byte* workspace(Index index, Index element_bytes) {
    if (workspaces_[index].data()) return workspaces_[index].data();
    const double wanted = static_cast<double>(size(index)) * static_cast<double>(element_bytes);
    budget_ -= wanted;
    if (budget_ < 0)
      throw TooLarge(fmt::format("a workspace of {:.0f} MiB does not fit the GPU's memory",
                                 wanted / (1 << 20)));

    while (std::ssize(caller_.workspaces_) <= index)
      caller_.workspaces_.emplace_back(&caller_.gpu_, Memory::device);
    const Index bytes = size(index) * element_bytes;
    const Index guarded = bytes + bytes % 2 + 2 * workspace_guard;
    std::byte* block = caller_.workspaces_[index].reserve(guarded);
    caller_.gpu_.fill(block, poison, guarded, caller_.stream_);
    workspaces_[index] = {block + workspace_guard, static_cast<std::size_t>(bytes)};
    return workspaces_[index].data();
  }

  Caller& caller_;
  const Record& record_;
  const Image& image_;
  std::byte* device_;
  std::byte* host_;
  double budget_;
  std::vector<void*> objects_;
  std::vector<std::optional<Index>> sizes_;
  std::vector<std::span<std::byte>> workspaces_;
  std::byte* guards_ = nullptr;
  std::size_t steps_done_ = 0;
};

Caller::Caller(const GpuContext& gpu, LoadedToolkit& toolkit)
    : gpu_(gpu),
      toolkit_(toolkit),
      stream_((gpu.use_in_this_thread(), gpu.new_stream())),
      operands_(&gpu, Memory::device),
      workspace_guards_(&gpu, Memory::pinned) {}

void* Caller::address_of(const Function& function) {
  const auto known = addresses_.find(function.name);
  if (known != addresses_.end()) return known->second;
  return addresses_[function.name] = toolkit_.symbol(function.library(), function.name);
}

void* Caller::handle(Handle kind) {
  void*& handle = handles_[kind];
  if (!handle) handle = create_handle(kind, toolkit_, stream_);
  return handle;
}

void Caller::prepare(const Function& function) {
  const std::optional<Handle> kind = function.signature->handle;
  if (kind && address_of(function)) handle(*kind);
}

void Caller::require_functions(const Record& record) {
  const auto require = [&](const Function& function) {
    if (address_of(function)) return;
    if (!toolkit_.has(function.library()))
      throw Unavailable(fmt::format("the toolkit has no lib{}", name_of(function.library())));
    throw Unavailable(fmt::format("the toolkit has no {}", function.name));
  };
  // From the end, so that the reason names the routine and not its workspace query.
  for (const Step& step : record.steps | std::views::reverse) require(step.function);
  if (record.next_call) require(record.next_call->function);
  for (const auto& [undone, step] : record.cleanups) require(step.function);
}

Caller::Result Caller::call(const Record& record, const Image& image, std::byte* before,
                            std::byte* after, double budget) {
  const Index on_device = image.device_bytes();
  std::byte* device = operands_.reserve(on_device);
  image.fill(before, device);
  std::memcpy(after + on_device, before + on_device, image.bytes() - on_device);
  gpu_.upload(device, before, on_device, stream_);

  Sequence sequence(*this, record, image, device, after, budget - static_cast<double>(on_device));
  // Waiting comes first, whatever happened: a status is no verdict if the context was ruined.
  const auto finish = [&] {
    gpu_.wait_for(stream_);
    sequence.clean_up();
  };
  Result result;
  try {
    if (auto failure = sequence.run_steps()) result = {false, {*std::move(failure)}};
    if (auto failure = sequence.run_next_call()) result.failures.push_back(*std::move(failure));
    gpu_.download(after, device, on_device, stream_);
    sequence.download_workspace_guards();
  } catch (...) {
    finish();
    throw;
  }
  finish();
  sequence.check_workspace_guards(result.failures);
  return result;
}

void Caller::release_buffers_above(Index bytes) {
  operands_.release_above(bytes);
  for (Buffer& workspace : workspaces_) workspace.release_above(bytes);
}

}  // namespace cuconform
