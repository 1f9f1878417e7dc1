#include "harness/execute/workspaces.hpp"

#include <fmt/format.h>

#include <cstring>

#include "harness/execute/image.hpp"

namespace cuconform {
namespace {

// Up to this size, a workspace comes back between its guards, since a second copy costs more.
constexpr Index fetched_whole = 16384;

bool still_poison(const std::byte* bytes, Index parity) {
  static const std::vector<std::uint16_t> untouched(Workspaces::guard, poison);
  return std::memcmp(bytes, reinterpret_cast<const std::byte*>(untouched.data()) + parity,
                     Workspaces::guard) == 0;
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

std::uint16_t workspace_fill(Condition condition) {
  if (condition == Condition::zero_workspace) return 0;
  if (condition == Condition::large_workspace) return 0x7B00;
  return condition == Condition::negative_workspace ? 0xFB00 : poison;
}

Index Workspaces::most_tail_bytes_copied() { return fetched_whole + 2 * guard; }

Index Workspaces::Slot::leading_bytes() const {
  return bytes <= fetched_whole ? bytes + 2 * guard : guard;
}

void Workspaces::start_case(double budget, std::optional<Tail> tail) {
  budget_ = budget;
  tail_ = tail.value_or(Tail{});
  fill_ = poison;
  pages_ = nullptr;
  for (Slot& slot : slots_) {
    slot.data = nullptr;
    slot.in_tail = false;
  }
}

void Workspaces::set_condition(const Scheduling& scheduling, GuardPages& pages) {
  fill_ = workspace_fill(scheduling.condition);
  if (scheduling.has_unmapped_pages()) pages_ = &pages;
}

void Workspaces::fill(const Slot& slot, std::uint16_t pattern) const {
  if (slot.on_host)
    std::fill_n(reinterpret_cast<std::uint16_t*>(slot.data), slot.bytes / 2, pattern);
  else if (slot.bytes > 1)
    gpu_.fill(slot.data, pattern, slot.bytes, stream_);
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
  slot.has_guards = pages_ == nullptr || slot.bytes == 0;
  if (!slot.has_guards) {
    slot.data = pages_->place(on_host, slot.bytes,
                              on_host ? alignof(std::max_align_t) : allocation_alignment);
    fill(slot, fill_);
    return slot.data;
  }
  const Index guarded = guarded_bytes(slot.bytes);
  const bool fits =
      tail_.back_guard ? slot.bytes == tail_.back_guard->workspace_bytes : guarded <= tail_.bytes;
  slot.in_tail = !on_host && fits && tail_bytes_to_download() == 0;
  std::byte* block =
      slot.in_tail ? tail_.device : (on_host ? slot.host : slot.device).reserve(guarded);
  if (on_host)
    fill_with_poison(block, guarded);
  else if (!slot.in_tail || guarded > tail_.poisoned)
    gpu_.fill(block, poison, guarded, stream_);
  if (slot.in_tail) bytes_last_in_tail_ = slot.bytes;
  slot.data = block + guard;
  if (fill_ != poison) fill(slot, fill_);
  return slot.data;
}

Index Workspaces::tail_bytes_to_poison() const {
  return bytes_last_in_tail_ <= fetched_whole ? guarded_bytes(bytes_last_in_tail_) : 0;
}

Index Workspaces::tail_bytes_to_download() const {
  const auto slot = std::ranges::find(slots_, true, &Slot::in_tail);
  return slot == slots_.end() ? 0 : slot->leading_bytes();
}

void Workspaces::download_guards() {
  std::byte* copy = nullptr;
  const auto download = [&](const std::byte* from, Index bytes) {
    // Not before it is needed, since pinning memory stalls the other lanes.
    if (!copy) copy = guards_.reserve(most_tail_bytes_copied() * std::ssize(slots_));
    gpu_.download(copy, from, bytes, stream_);
    return std::exchange(copy, copy + bytes);
  };
  for (Slot& slot : slots_) {
    if (!slot.data || !slot.has_guards) continue;
    slot.front = slot.data - guard;
    slot.back = slot.data + slot.bytes;
    if (slot.on_host) continue;
    slot.front = slot.in_tail ? tail_.on_host : download(slot.front, slot.leading_bytes());
    if (slot.bytes <= fetched_whole)
      slot.back = slot.front + guard + slot.bytes;
    else
      slot.back =
          slot.in_tail && tail_.back_guard ? tail_.back_guard->on_host : download(slot.back, guard);
  }
}

void Workspaces::check_guards(std::vector<Failure>& failures) const {
  for (const Slot& slot : slots_) {
    if (!slot.data || !slot.has_guards) continue;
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
