#include "harness/execute/image.hpp"

#include <fmt/format.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <cwchar>

namespace cuconform {
namespace {

constexpr Index widest_guard = 65536;
constexpr Index guard_between_members = 64;

// Gives `visit` the offset and length in bytes of each unbroken run of a member's part.
template <class Visit>
void for_each_run(const OperandRecord& data, Part part, Visit visit) {
  const Index element = size_of(data.type);
  if (part == Part::all && data.ld == data.rows) {
    visit(0, data.rows * data.cols * element);
    return;
  }
  for (Index j = 0; j < data.cols; ++j) {
    const auto [first, end] = rows_in(part, data.rows, j);
    visit((first + j * data.ld) * element, (end - first) * element);
  }
}

struct StoredEntry {
  Index slot;
  Index row;
  Index col;
};

// Of the element so many bytes into the operand. Padding counts as further rows or columns.
StoredEntry entry_at(const OperandRecord& data, Index stride_bytes, Index into) {
  const Index ld = std::max<Index>(data.ld, 1);
  if (!data.interleaves()) {
    const Index element = into % stride_bytes / size_of(data.type);
    return {into / stride_bytes, element % ld, element / ld};
  }
  const Index element = into / size_of(data.type);
  const Index slot = std::min(element % ld / std::max<Index>(data.stride, 1), data.members - 1);
  return {slot, element % ld - slot * data.stride, element / ld};
}

}  // namespace

void fill_with_poison(std::byte* block, Index bytes) {
  // The one fill of a pattern that the C library has tuned.
  std::wmemset(reinterpret_cast<wchar_t*>(block), static_cast<wchar_t>(poison * 0x10001U),
               bytes / 4);
  std::memcpy(block + bytes / 4 * 4, &poison, bytes % 4);
}

Image::Image(const Record& record) : record_(record), placements_(record.operands.size()) {
  for (const bool on_host : {false, true}) {
    device_bytes_ = bytes_;
    for (std::size_t i = 0; i < record.operands.size(); ++i)
      if (record.operands[i].on_host == on_host) place(i);
  }
}

double Image::estimate_bytes(const Record& record) {
  double bytes = 0;
  for (const OperandRecord& operand : record.operands) {
    const auto members = static_cast<double>(operand.members);
    const double elements =
        std::max(members * static_cast<double>(operand.stride),
                 static_cast<double>(operand.ld) * static_cast<double>(operand.cols));
    const double apart = operand.scattered ? 2 * guard_between_members : 0;
    bytes +=
        elements * static_cast<double>(size_of(operand.type)) + members * apart + 3 * widest_guard;
  }
  return bytes;
}

void Image::place(std::size_t operand) {
  const OperandRecord& data = record_.operands[operand];
  const Index element = size_of(data.type);
  // A column wide, so that an index one column out still lands in it.
  const Index guard =
      round_up(std::clamp<Index>(data.ld * element, 1, widest_guard), allocation_alignment);
  Placement& place = placements_[operand];
  place.operand = operand;
  place.begin = bytes_;
  place.data = place.begin + guard + data.misalignment * element;
  place.stride = data.stride * element;
  if (data.scattered) place.stride = round_up(place.stride + guard_between_members, 16);
  place.extent = data.interleaves() ? data.ld * data.cols * element : data.members * place.stride;
  place.pointers = round_up(place.data + place.extent + guard, allocation_alignment);
  const Index pointer_bytes = data.scattered ? data.members * Index{sizeof(void*)} : 0;
  place.end = bytes_ = round_up(place.pointers + pointer_bytes, allocation_alignment);
}

// Scattered members lie in reverse, which catches a library that follows only the first pointer.
Index Image::member_offset(std::size_t operand, Index member) const {
  const OperandRecord& data = record_.operands[operand];
  if (data.members == 1) member = 0;
  const Index slot = data.scattered ? data.members - 1 - member : member;
  return placements_[operand].data + slot * placements_[operand].stride;
}

View Image::view(std::byte* block, std::size_t operand, Index member) const {
  const OperandRecord& data = record_.operands[operand];
  return {data.type, block + member_offset(operand, member), data.rows, data.cols, data.ld};
}

void Image::fill(std::byte* block, const AddressOfMember& address_of) const {
  for (const Placement& place : placements_) fill(block, place.operand, address_of);
}

void Image::fill(std::byte* block, std::size_t operand, const AddressOfMember& address_of) const {
  const Placement& place = placements_[operand];
  const OperandRecord& data = record_.operands[operand];
  fill_with_poison(block + place.begin, place.end - place.begin);
  for (Index member = 0; member < data.members && data.read != Part::none; ++member)
    view(block, operand, member).store(data.values(data.type, member), data.read);
  if (data.scattered) fill_pointers(block, operand, address_of);
  auto* next = reinterpret_cast<const std::byte**>(block + place.data);
  for (const std::size_t target : data.points_to)
    for (Index member = 0; member < record_.operands[target].members; ++member)
      *next++ = address_of(target, member);
}

void Image::fill_pointers(std::byte* block, std::size_t operand,
                          const AddressOfMember& address_of) const {
  auto* next = reinterpret_cast<const std::byte**>(block + placements_[operand].pointers);
  for (Index member = 0; member < record_.operands[operand].members; ++member)
    *next++ = address_of(operand, member);
}

std::uint64_t Image::hash_parts(const std::byte* block,
                                Part (*part_of)(const OperandRecord&)) const {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  for (const Placement& place : placements_) {
    const OperandRecord& data = record_.operands[place.operand];
    const Part part = part_of(data);
    for (Index member = 0; member < data.members && part != Part::none; ++member) {
      const std::byte* values = block + member_offset(place.operand, member);
      for_each_run(data, part, [&](Index first, Index bytes) {
        XXH3_64bits_update(&state, values + first, bytes);
      });
    }
  }
  return XXH3_64bits_digest(&state);
}

std::string Image::hash_inputs(std::byte* block) const {
  return fmt::format("{:016x}",
                     hash_parts(block, [](const OperandRecord& data) { return data.read; }));
}

std::uint64_t Image::hash_outputs(const std::byte* block) const {
  return hash_parts(
      block, [](const OperandRecord& data) { return data.scratch ? Part::none : data.written; });
}

bool Image::is_untouched(const std::byte* before, const std::byte* after, std::size_t operand,
                         Index member) const {
  const Index offset = member_offset(operand, member);
  const OperandRecord& data = record_.operands[operand];
  if (!data.interleaves())
    return std::memcmp(before + offset, after + offset, placements_[operand].stride) == 0;
  bool same = true;
  for_each_run(data, Part::all, [&](Index first, Index bytes) {
    same = same && std::memcmp(before + offset + first, after + offset + first, bytes) == 0;
  });
  return same;
}

std::string_view Image::first_result_that_differs(const std::byte* one,
                                                  const std::byte* other) const {
  for (const Placement& place : placements_) {
    const OperandRecord& data = record_.operands[place.operand];
    if (data.written != Part::none && !data.scratch &&
        std::memcmp(one + place.data, other + place.data, place.extent) != 0)
      return data.name;
  }
  return {};
}

void Image::for_each_illegal_change(const Placement& place, const std::byte* before,
                                    const std::byte* after,
                                    const std::function<void(Index)>& visit) const {
  const OperandRecord& data = record_.operands[place.operand];
  Index checked = place.begin;
  const auto check_up_to = [&](Index end) {
    if (std::memcmp(before + checked, after + checked, end - checked) == 0) return;
    for (Index offset = checked; offset < end; ++offset)
      if (before[offset] != after[offset]) visit(offset);
  };
  const auto allow = [&](Index slot, Index first, Index bytes) {
    first += place.data + slot * place.stride;
    check_up_to(first);
    checked = first + bytes;
  };
  // In the order of their addresses.
  const Index slots = data.written == Part::none ? 0 : data.members;
  if (data.interleaves())
    for_each_run(data, data.written, [&](Index first, Index bytes) {
      for (Index slot = 0; slot < slots; ++slot) allow(slot, first, bytes);
    });
  else
    for (Index slot = 0; slot < slots; ++slot)
      for_each_run(data, data.written,
                   [&](Index first, Index bytes) { allow(slot, first, bytes); });
  check_up_to(place.end);
}

Image::Region Image::region_of(const Placement& place, Index offset) const {
  const OperandRecord& data = record_.operands[place.operand];
  const Index into = offset - place.data;
  if (offset >= place.pointers) return Region::pointers;
  if (into < 0) return Region::before;
  if (into >= place.extent) return Region::past;
  const auto [slot, row, col] = entry_at(data, place.stride, into);
  return row >= data.rows || col >= data.cols ? Region::padding : Region::inside;
}

Image::StrayWrite Image::describe(const Placement& place, Index offset) const {
  const OperandRecord& data = record_.operands[place.operand];
  const Index into = offset - place.data;
  const Region region = region_of(place, offset);
  const auto of_operand = [&](const char* where) { return where + std::string(data.name); };
  if (region == Region::pointers)
    return {"input-changed", of_operand("pointers-to-"),
            of_operand("a write to the array of pointers to ")};
  if (region == Region::before)
    return {"guard", of_operand("before-"),
            fmt::format("a write {} bytes before {}", -into, data.name)};
  if (region == Region::past)
    return {"guard", of_operand("past-"),
            fmt::format("a write {} bytes past the end of {}", into - place.extent, data.name)};

  const auto [slot, row, col] = entry_at(data, place.stride, into);
  std::string where = fmt::format("{}({},{})", data.name, row, col);
  if (data.members > 1)
    where += fmt::format(" of matrix {}", data.scattered ? data.members - 1 - slot : slot);
  if (region == Region::padding)
    return {"guard", of_operand("padding-of-"),
            fmt::format("a write to {}, which is padding", where)};
  return {"input-changed", of_operand("inside-"),
          fmt::format("a write to {}, which must stay as it was", where)};
}

std::vector<Image::StrayWrite> Image::find_stray_writes(const std::byte* before,
                                                        const std::byte* after) const {
  std::vector<StrayWrite> stray_writes;
  for (const Placement& place : placements_) {
    std::array<bool, 5> written{};
    for_each_illegal_change(place, before, after, [&](Index offset) {
      if (!std::exchange(written.at(static_cast<std::size_t>(region_of(place, offset))), true))
        stray_writes.push_back(describe(place, offset));
    });
  }
  return stray_writes;
}

}  // namespace cuconform
