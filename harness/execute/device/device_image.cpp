#include "harness/execute/device/device_image.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <numeric>

#include "harness/execute/checking.hpp"
#include "harness/model/cases/stored_operand.hpp"
#include "harness/platform/gpu.hpp"
#include "reference/device/score.hpp"

namespace cuconform {
namespace {

// In all operands. The host takes some milliseconds for these, and a GPU a fraction of one.
constexpr Index fewest_entries_for_a_device = 1 << 19;
// In one operand. Up to here, LAPACK is asked even for what the other checks imply.
constexpr Index most_entries_for_lapack = 5'000'000;

Index entries_of(const OperandRecord& data) { return data.rows * data.cols * data.members; }

bool is_made_on_the_host(const OperandRecord& data) {
  return data.on_host || !data.points_to.empty() || (data.read != Part::none && !data.recipe());
}

// Null unless the operand's bytes can be copied as they are stored.
const PackedValues* packed_values_of(const OperandRecord& data) {
  const auto* values = data.values.target<PackedValues>();
  return values && values->stack->shape().type == data.type && data.read == Part::all ? values
                                                                                      : nullptr;
}

void copy_packed(const PackedValues& values, const OperandRecord& data, const Image& image,
                 std::size_t operand, std::byte* block) {
  const Image::Placement& place = image.placement(operand);
  fill_with_poison(block + place.begin, place.end - place.begin);
  for (Index member = 0; member < data.members; ++member) {
    const View from = values.stack->view(values.first_member + member);
    const View to = image.view(block, operand, member);
    for (Index j = 0; j < data.cols; ++j)
      std::memcpy(to.at(0, j), from.at(0, j), data.rows * size_of(data.type));
  }
}

DeviceMatrix matrix_in(std::uintptr_t block, const Record& record, const Image& image,
                       std::size_t operand, Part part) {
  const OperandRecord& data = record.operands[operand];
  if (part == Part::none) return DeviceMatrix::filled(0, data.rows, data.cols);
  const Index first = image.member_offset(operand, 0);
  return {{.data = std::bit_cast<char*>(block + first),
           .type = data.type,
           .rows = data.rows,
           .cols = data.cols,
           .members = data.members,
           .row_step = size_of(data.type),
           .col_step = data.ld * size_of(data.type),
           .member_step = image.member_offset(operand, 1) - first,
           .part = part}};
}

// Stops at the first that `go_on` is not content with.
bool score_checks(const Record& record, const Image& image, std::uintptr_t before,
                  DeviceAlgebra& algebra,
                  const std::function<bool(std::string_view, const Score&)>& go_on) {
  const auto load = [&](OperandState state) {
    const Part part = state.before_the_call ? record.operands[state.operand].read : Part::all;
    return matrix_in(before + (state.before_the_call ? 0 : image.bytes()), record, image,
                     state.operand, part);
  };
  const bool is_beyond_lapack = std::ranges::any_of(
      record.operands, [](const auto& data) { return entries_of(data) > most_entries_for_lapack; });
  return std::ranges::all_of(record.contract.checks, [&](const NamedCheck& named) {
    return (named.check.is_implied && is_beyond_lapack) ||
           go_on(named.name, score_on_device(named.check, record.type, algebra, load));
  });
}

}  // namespace

bool is_large(const Record& record) {
  double entries = 0;
  for (const OperandRecord& data : record.operands)
    if (!data.on_host)
      entries += static_cast<double>(data.rows) * static_cast<double>(data.cols) *
                 static_cast<double>(data.members);
  return entries >= fewest_entries_for_a_device;
}

std::optional<Index> scratch_for_device_checks(const Record& record, const Image& image) try {
  const auto has_a_span = [](const OperandRecord& data) { return data.span.has_value(); };
  if (std::ranges::any_of(record.operands, has_a_span) ||
      !record.contract.must_be_written.empty() || record.scheduling.promise == Promise::same_bits)
    return std::nullopt;
  DeviceAlgebra rehearsal;
  score_checks(record, image, FirstFit::aligned(1), rehearsal,
               [](std::string_view, const Score&) { return true; });
  return rehearsal.most_scratch_used();
} catch (const NeedsTheHost&) {
  return std::nullopt;
}

void fill_what_the_host_makes(const Record& record, const Image& image, std::byte* block) {
  for (std::size_t i = 0; i < record.operands.size(); ++i)
    if (const PackedValues* packed = packed_values_of(record.operands[i]))
      copy_packed(*packed, record.operands[i], image, i, block);
    else if (is_made_on_the_host(record.operands[i]))
      image.fill(block, i, [](std::size_t, Index) { return nullptr; });
}

double bytes_that_the_host_makes(const Record& record) {
  // Its bytes, and a few copies of a member in double precision.
  double bytes = 0;
  for (const OperandRecord& data : record.operands)
    if (is_made_on_the_host(data))
      bytes += static_cast<double>(entries_of(data) * size_of(data.type) +
                                   (packed_values_of(data) ? 0 : 48 * data.rows * data.cols));
  return bytes;
}

void require_the_hosts_own_inputs(const Record& record, const Image& image,
                                  const std::byte* before) {
  Buffer buffer(nullptr, Memory::pinned);
  std::byte* const own = buffer.reserve(image.bytes());
  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    if (is_made_on_the_host(record.operands[i])) continue;
    image.fill(own, i, [](std::size_t, Index) { return nullptr; });
    const Image::Placement& place = image.placement(i);
    if (std::memcmp(own + place.begin, before + place.begin, place.pointers - place.begin) != 0)
      throw std::runtime_error(fmt::format(
          "the copy of {} on the GPU is not what the host makes, so the result cannot be judged",
          record.operands[i].name));
  }
}

void DeviceImage::take_host_operands_from(const std::byte* block) {
  const Index first = image_.device_bytes();
  if (first < image_.bytes())
    device_.upload(after() + first, block + first, image_.bytes() - first);
}

void DeviceImage::download(std::byte* before_block, std::byte* after_block) {
  device_.download(before_block, before(), image_.bytes());
  device_.download(after_block, after(), image_.bytes());
}

void DeviceImage::fill(std::byte* on_host, const Image::AddressOfMember& address_of) {
  device_.fill(before(), poison, image_.bytes());
  for (std::size_t i = 0; i < record_.operands.size(); ++i) {
    const OperandRecord& data = record_.operands[i];
    const Image::Placement& place = image_.placement(i);
    const auto upload = [&](Index from, Index to) {
      device_.upload(before() + from, on_host + from, to - from);
    };
    if (!data.points_to.empty()) image_.fill(on_host, i, address_of);
    if (data.scattered) image_.fill_pointers(on_host, i, address_of);
    if (is_made_on_the_host(data)) {
      upload(place.begin, place.end);
      continue;
    }
    if (data.scattered)
      upload(place.pointers, place.pointers + data.members * Index{sizeof(void*)});
    if (const auto recipe = data.recipe(); recipe && data.read != Part::none)
      device_.launch(kernels::Generate{
          matrix_in(reinterpret_cast<std::uintptr_t>(before()), record_, image_, i, data.read),
          *recipe});
  }
  device_.wait();
}

bool DeviceImage::passes_guards(Outcome& outcome) {
  std::byte* const cells = after() + image_.bytes();
  const auto cells_at = [&](std::size_t offset) {
    return reinterpret_cast<std::uint64_t*>(cells + offset);
  };
  device_.fill(cells, 0, report_bytes);
  for (std::size_t i = 0; i < record_.operands.size(); ++i) {
    const OperandRecord& data = record_.operands[i];
    const Image::Placement& place = image_.placement(i);
    const Index element = size_of(data.type);
    device_.launch(kernels::Guard{.before = reinterpret_cast<char*>(before() + place.begin),
                                  .after = reinterpret_cast<char*>(after() + place.begin),
                                  .element = element,
                                  .length = (place.end - place.begin) / element,
                                  .first = (place.data - place.begin) / element,
                                  .rows = data.rows,
                                  .cols = data.cols,
                                  .members = data.members,
                                  .ld = data.ld,
                                  .stride = place.stride / element,
                                  .written = data.written,
                                  .counts = cells_at(offsetof(Report, stray_writes))});
    const auto hash = [&](std::byte* block, Part part, std::size_t sums) {
      if (part == Part::none) return;
      device_.launch(kernels::Fingerprint{
          matrix_in(reinterpret_cast<std::uintptr_t>(block), record_, image_, i, part), element,
          mixed(i + 1), cells_at(sums)});
    };
    hash(before(), data.read, offsetof(Report, inputs));
    hash(after(), data.scratch ? Part::none : data.written, offsetof(Report, outputs));
  }

  Report report{};
  device_.download(reinterpret_cast<std::byte*>(&report), cells, report_bytes);
  const auto sum = [](const Report::Cells& all) { return std::reduce(all.begin(), all.end()); };
  outcome.input_hash = fmt::format("{:016x}", sum(report.inputs));
  outcome.output_hash = sum(report.outputs);
  return sum(report.stray_writes) == 0;
}

bool DeviceImage::passes_checks(std::byte* scratch, Index bytes, Outcome& outcome) {
  DeviceAlgebra algebra(device_, scratch, bytes);
  return score_checks(record_, image_, reinterpret_cast<std::uintptr_t>(before()), algebra,
                      [&](std::string_view check, const Score& result) {
                        if (result.passed()) note_pass(check, result, outcome);
                        return result.passed();
                      });
}

}  // namespace cuconform
