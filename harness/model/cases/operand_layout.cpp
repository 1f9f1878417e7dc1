#include "harness/model/cases/operand_layout.hpp"

#include <algorithm>

namespace cuconform {

AxisOfEachOperand added_to(const AxisOf<Index>& common,
                           const std::array<std::string_view, 4>& names) {
  AxisOfEachOperand axes;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i] = number_axis(names[i], 0, 0, common.highest);
    axes[i].adds_to = &common;
  }
  return axes;
}

std::vector<const Axis*> with_layouts_of(std::string_view operands, std::vector<const Axis*> axes) {
  for (const char letter : operands)
    for (const AxisOfEachOperand* each : {&axis::own_pad, &axis::own_offset, &axis::own_gap})
      axes.push_back(&each->at(letter - 'A'));
  return axes;
}

OperandLayout layout_of(const CaseId& id, std::string_view operand) {
  const OperandLayout common{id[axis::pad], id[axis::offset], id[axis::gap]};
  constexpr std::array<std::pair<std::string_view, std::size_t>, 6> positions{
      {{"A", 0}, {"B", 1}, {"C", 2}, {"D", 3}, {"x", 1}, {"y", 2}}};
  for (const auto& [name, i] : positions)
    if (name == operand)
      return {common.pad + id[axis::own_pad[i]], common.offset + id[axis::own_offset[i]],
              common.gap + id[axis::own_gap[i]], (id[axis::interleaved] >> i & 1) != 0};
  return common;
}

Index largest_of_any_operand(const CaseId& id, const Axis& common) {
  const auto& axes = id.symbol().axes;
  Index most_added = 0;
  for (std::size_t i = 0; i < axes.size(); ++i)
    if (axes[i]->adds_to == &common) most_added = std::max(most_added, id.at(i));
  return id.value(common) + most_added;
}

bool is_multiple_for_each_operand(const CaseId& id, const Axis& common, Index number) {
  return std::ranges::all_of(id.symbol().axes, [&](const Axis* axis) {
    return (axis != &common && axis->adds_to != &common) || id.value(*axis) % number == 0;
  });
}

const char* objection_to_interleaving(const CaseId& id) {
  const Index operands = id[axis::interleaved];
  if (operands == 0) return nullptr;
  for (std::size_t i = 0; i < axis::own_gap.size(); ++i)
    if ((operands >> i & 1) != 0 && !id.has(axis::own_gap[i]))
      return "interleaved= names an operand that this routine does not have";
  return id[axis::thin] ? "interleaved= cannot be combined with thin=yes" : nullptr;
}

}  // namespace cuconform
