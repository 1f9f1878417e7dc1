#include "harness/commands/repro/simpler_input.hpp"

#include <bit>

#include "harness/model/cases/stored_input.hpp"

namespace cuconform {
namespace {

// Beyond this, trying the entries one by one takes too long.
constexpr Index most_parts_to_zero = 400;

Probe with_input(CaseId id, StoredInput input) {
  id.set_data(content_name(input));
  return {id, std::make_shared<StoredInput>(std::move(input))};
}

template <class Input, class Visit>
void for_each_part(Input& input, Visit visit) {
  for (auto& [name, members] : input)
    for (auto& member : members.plain)
      for (auto& part : member.parts()) visit(part);
}

struct Plainness {
  explicit Plainness(const StoredInput& input) {
    for_each_part(input, [&](double x) {
      ++parts;
      if (x == 0 || !std::isfinite(x)) return;
      bits += 53 - std::countr_zero(std::bit_cast<std::uint64_t>(x) | std::uint64_t{1} << 52);
      fractions += x == std::rint(x) ? 0 : 1;
      exponent = std::max(exponent, std::ilogb(x));
    });
  }
  auto order() const { return std::tuple(bits, fractions, std::abs(exponent)); }

  Index parts = 0;
  Index bits = 0;
  Index fractions = 0;
  int exponent = -2000;  // of the largest
};

}  // namespace

std::optional<Probe> recast(const Probe& probe, const CaseId& id, bool from_the_end) {
  if (id.objection()) return std::nullopt;
  if (!probe.input) return Probe{id};
  const Index first = id[axis::member];
  StoredInput input;
  bool whole = true;
  for (const InputShape& shape : Case::record(id, nullptr, std::nullopt).inputs) {
    const auto stored = probe.input->find(shape.name);
    if (stored == probe.input->end()) continue;
    const StoredOperand& members = stored->second;
    const Index spare_rows = members.rows() - shape.rows;
    const Index spare_cols = members.cols() - shape.cols;
    const Index end = first + id[axis::batch];
    if (spare_rows < 0 || spare_cols < 0 || !members.has_members(end)) return std::nullopt;
    whole = whole && spare_rows + spare_cols == 0 && members.size() <= id[axis::batch];
    for (Index member = first; member < end; ++member) {
      const Matrix a = members[member];
      input[stored->first].push_back(
          Matrix::of(shape.rows, shape.cols, a.complex(), [&](Index i, Index j) {
            return from_the_end ? a(i + spare_rows, j + spare_cols) : a(i, j);
          }));
    }
  }
  if (whole) return Probe{id, probe.input};
  return with_input(id.with(axis::member, 0).with(axis::bad, -1), std::move(input));
}

bool offer_plainer_values(const Probe& probe, const std::function<bool(const Probe&)>& accept) {
  const Plainness now(*probe.input);
  const auto offer = [&](const auto& change) {
    StoredInput input = *probe.input;
    for_each_part(input, change);
    return Plainness(input).order() < now.order() && accept(with_input(probe.id, std::move(input)));
  };
  // To integers of so many bits, and to the same at the old scale, which may be what matters.
  for (const int bits : {1, 2, 3, 4, 8, 11, 16, 24})
    for (const bool keep_scale : {false, true}) {
      const int shift = bits - 1 - now.exponent;
      if (offer([&](double& x) {
            x = std::ldexp(std::rint(std::ldexp(x, shift)), keep_scale ? -shift : 0) + 0.0;
          }))
        return true;
    }
  for (Index chosen = 0; chosen < now.parts && now.parts <= most_parts_to_zero; ++chosen)
    if (Index at = 0; offer([&](double& x) { x = at++ == chosen ? 0 : x; })) return true;
  return false;
}

}  // namespace cuconform
