#include "harness/execute/workspaces.hpp"

#include <fmt/format.h>

#include <cstring>

#include "harness/execute/image.hpp"

namespace cuconform {
namespace {

constexpr Index workspace_guard = 1024;

// Up to this size, a workspace comes back between its guards, since a second copy costs more.
constexpr Index fetched_whole = 16384;

bool still_poison(const std::byte* bytes, Index parity) {
  static const std::vector<std::uint16_t> untouched(workspace_guard, poison);
  return std::memcmp(bytes, reinterpret_cast<const std::byte*>(untouched.data()) + parity,
                     workspace_guard) == 0;
}

}  // namespace

// It leaves room for a fixed part, for many copies of the operands, for dense fill-in, and for the
// megabyte that a batched eigensolver takes for each member, however small.
double most_plausible_workspace(const Record& record) {
  double side = 0;
  for (const OperandRecord& operand : record.operands)
    side = std::max(side, static_cast<double>(std::max(operand.rows, operand.cols)));
  return 0x1p29 + 256 * Image::estimate_bytes(record) + 64 * side * side +
         0x1p21 * static_cast<double>(record.members);
}

void Workspaces::start_case(double budget) {
  budget_ = budget;
  for (Slot& slot : slots_) slot.data = nullptr;
}

std::byte* Workspaces::get(Index index, bool on_host, Index elements, Index element_bytes) {
  while (std::ssize(slots_) <= index) slots_.push_back({Buffer(&gpu_, Memory::device)});
  Slot& slot = slots_[index];
  if (slot.data) return slot.data;
  const double wanted = static_cast<double>(elements) * static_cast<double>(element_bytes);
  budget_ -= wanted;
  if (budget_ < 0)
    throw TooLarge(
        fmt::format("a workspace of {:.0f} MiB does not fit the GPU's memory", wanted / (1 << 20)));

  slot.on_host = on_host;
  slot.bytes = elements * element_bytes;
  const Index guarded = slot.bytes + slot.bytes % 2 + 2 * workspace_guard;
  std::byte* block = (on_host ? slot.host : slot.device).reserve(guarded);
  if (on_host)
    fill_with_poison(block, guarded);
  else
    gpu_.fill(block, poison, guarded, stream_);
  return slot.data = block + workspace_guard;
}

void Workspaces::download_guards() {
  std::byte* copy = guards_.reserve((2 * workspace_guard + fetched_whole) * std::ssize(slots_));
  for (Slot& slot : slots_) {
    if (!slot.data) continue;
    slot.front = slot.data - workspace_guard;
    slot.back = slot.data + slot.bytes;
    if (slot.on_host) continue;
    const Index between = slot.bytes <= fetched_whole ? slot.bytes : 0;
    std::byte* const back = copy + workspace_guard + between;
    if (between == slot.bytes) {
      gpu_.download(copy, slot.front, between + 2 * workspace_guard, stream_);
    } else {
      gpu_.download(copy, slot.front, workspace_guard, stream_);
      gpu_.download(back, slot.back, workspace_guard, stream_);
    }
    slot.front = std::exchange(copy, back + workspace_guard);
    slot.back = back;
  }
}

void Workspaces::check_guards(std::vector<Failure>& failures) const {
  for (const Slot& slot : slots_) {
    if (!slot.data) continue;
    const auto report = [&](std::string_view where) {
      failures.push_back(
          {.check = "workspace-guard",
           .symptoms = {fmt::format("{}-{}workspace", where, slot.on_host ? "host-" : "")},
           .message = fmt::format("a write {} the {}workspace of {} bytes", where,
                                  slot.on_host ? "host " : "", slot.bytes)});
    };
    if (!still_poison(slot.front, 0)) report("before");
    if (!still_poison(slot.back, slot.bytes % 2)) report("past");
  }
}

void Workspaces::release_above(Index bytes) {
  for (Slot& slot : slots_) {
    slot.device.release_above(bytes);
    slot.host.release_above(bytes);
  }
}

}  // namespace cuconform
