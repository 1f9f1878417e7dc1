#include "harness/commands/audit/copy_plan.hpp"

#include <algorithm>
#include <cstring>

namespace cuconform {
namespace {

// Up to here, an output is copied beforehand too, to tell whether the call wrote it at all.
constexpr Index most_entries_of_a_small_output = 1 << 16;
// Of padding for each member. Copying it takes less time than starting another copy.
constexpr Index bytes_worth_a_copy = 1 << 12;

std::vector<Index> member_addresses(const OperandRecord& data, const OperandPlace& place,
                                    const ReadBytes& read) {
  std::vector<Index> addresses(data.members);
  if (place.is_pointer_array) {
    const std::string bytes =
        read(place.address, data.members * Index{sizeof(void*)}, data.on_host);
    std::memcpy(addresses.data(), bytes.data(), bytes.size());
    return addresses;
  }
  for (Index member = 0; member < data.members; ++member)
    addresses[member] = place.address + member * place.stride * size_of(data.type);
  return addresses;
}

exchange::Region region_at(Index address, Index width, Index pitch, Index runs, Index offset,
                           bool on_host) {
  const auto word = [](Index number) { return static_cast<exchange::Word>(number); };
  return {word(address), word(width), word(pitch), word(runs), word(offset), on_host ? 1U : 0U};
}

// The first stays the first, and the last the last.
Index spread(Index position, Index count, Index among) {
  return count > 1 ? position * (among - 1) / (count - 1) : 0;
}

void copy_column(const std::byte* from, Index rows, const View& to, Index column) {
  const Index element = size_of(to.type);
  if (rows == to.rows)
    std::memcpy(to.at(0, column), from, rows * element);
  else
    for (Index i = 0; i < to.rows; ++i)
      std::memcpy(to.at(i, column), from + spread(i, to.rows, rows) * element, element);
}

}  // namespace

CopyPlan::CopyPlan(const MatchedCall& call, const ReadBytes& read) {
  for (std::size_t i = 0; i < call.places.size(); ++i) {
    const OperandRecord& data = call.record.operands[i];
    const auto& place = call.places[i];
    const Index entries = data.rows * data.cols * data.members;
    const bool is_result = data.written != Part::none && !data.scratch;
    if (!place || entries == 0 || (data.read == Part::none && !is_result)) continue;
    const auto addresses = member_addresses(data, *place, read);
    if (data.read != Part::none || entries <= most_entries_of_a_small_output)
      add(data, *place, addresses, {i, false, data.rows, data.cols});
    if (is_result) add(data, *place, addresses, {i, true, data.rows, data.cols});
  }
}

void CopyPlan::add(const OperandRecord& data, const OperandPlace& place,
                   const std::vector<Index>& addresses, CopiedOperand copied) {
  const Index width = data.rows * size_of(data.type);
  const Index pitch = place.ld * size_of(data.type);
  const Index extent = (data.cols - 1) * pitch + width;
  const auto [lowest, highest] = std::ranges::minmax(addresses);
  const auto is_worth_one_copy = [&](Index span, Index members) {
    return span <= members * (4 * width * data.cols + bytes_worth_a_copy);
  };
  const auto take = [&](Index address, Index run, Index runs) {
    const Index offset = std::exchange(bytes_, bytes_ + round_up(run * runs, allocation_alignment));
    return region_at(address, run, pitch, runs, offset, data.on_host);
  };

  const Index first = bytes_;
  const bool as_one = is_worth_one_copy(highest - lowest + extent, data.members);
  const bool with_padding = as_one || is_worth_one_copy(extent, 1);
  if (as_one) copied.all_members = take(lowest, highest - lowest + extent, 1);
  copied.pitch = with_padding ? pitch : width;
  for (const Index address : addresses)
    if (as_one)
      copied.members.push_back(
          region_at(address, extent, pitch, 1, first + address - lowest, data.on_host));
    else
      copied.members.push_back(with_padding ? take(address, extent, 1)
                                            : take(address, width, data.cols));
  operands_.push_back(std::move(copied));
}

std::vector<exchange::Region> CopyPlan::regions(bool after_the_call, Index offset,
                                                bool merged) const {
  std::vector<exchange::Region> all;
  for (const CopiedOperand& copied : operands_) {
    if (copied.after_the_call != after_the_call) continue;
    if (merged && copied.all_members)
      all.push_back(*copied.all_members);
    else
      all.insert(all.end(), copied.members.begin(), copied.members.end());
  }
  for (exchange::Region& region : all) region.offset += offset;
  return all;
}

void CopyPlan::unpack(const std::byte* copies, const Record& record, const Image& image,
                      std::byte* before, std::byte* after) const {
  const auto unpack_into = [&](std::byte* block, bool after_the_call) {
    for (const CopiedOperand& copied : operands_)
      for (Index member = 0;
           copied.after_the_call == after_the_call && member < std::ssize(copied.members);
           ++member) {
        const View view = image.view(block, copied.operand, member);
        const std::byte* const from = copies + copied.members[member].offset;
        for (Index j = 0; j < view.cols; ++j)
          copy_column(from + spread(j, view.cols, copied.cols) * copied.pitch, copied.rows, view,
                      j);
      }
  };
  fill_with_poison(before, image.bytes());
  // What only the checks use, such as the weights of a projection.
  for (std::size_t i = 0; i < record.operands.size(); ++i)
    if (const OperandRecord& data = record.operands[i]; data.scratch && data.written == Part::none)
      image.fill(before, i, nullptr);
  unpack_into(before, false);
  std::memcpy(after, before, image.bytes());
  unpack_into(after, true);
  // Only a call that succeeded is judged.
  if (const std::size_t status = record.calls.kept_status.operand;
      keeps_its_status_in(record, status))
    for (Index member = 0; member < record.members; ++member)
      image.view(after, status, member).store(0);
}

}  // namespace cuconform
