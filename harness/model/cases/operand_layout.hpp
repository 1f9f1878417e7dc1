// How each of the operands A, B, C and D lies in memory, where they do not all lie alike.
#pragma once

#include <array>

#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// One axis for each of A, B, C and D.
using AxisOfEachOperand = std::array<AxisOf<Index>, 4>;
AxisOfEachOperand added_to(const AxisOf<Index>& common,
                           const std::array<std::string_view, 4>& names);

namespace axis {
inline const auto own_pad = added_to(pad, {"pad_a", "pad_b", "pad_c", "pad_d"});
inline const auto own_offset = added_to(offset, {"offset_a", "offset_b", "offset_c", "offset_d"});
inline const auto own_gap = added_to(gap, {"gap_a", "gap_b", "gap_c", "gap_d"});
// The operands whose members lie side by side in each column, with one bit for each.
inline const auto interleaved =
    choice_axis<Index>("interleaved", {"none", "A", "B", "AB", "C", "AC", "BC", "ABC", "D", "AD",
                                       "BD", "ABD", "CD", "ACD", "BCD", "ABCD"});
}  // namespace axis

// These axes, and the `pad`, `offset` and `gap` of each of the operands, as in "ABC".
std::vector<const Axis*> with_layouts_of(std::string_view operands,
                                         std::vector<const Axis*> axes = {});

struct OperandLayout {
  Index pad;
  Index offset;
  Index gap;
  bool interleaved = false;
};
// The vectors x and y count as B and C. Any other operand has only the axes that all share.
OperandLayout layout_of(const CaseId& id, std::string_view operand);

// It is `pad`, `offset` or `gap`, of all operands or of one.
inline bool is_of_the_layout(const Axis& axis) {
  return &axis == &axis::pad || &axis == &axis::offset || &axis == &axis::gap ||
         axis.adds_to != nullptr;
}
// The largest value that any operand has of `pad`, `offset` or `gap`.
Index largest_of_any_operand(const CaseId& id, const Axis& common);
// That axis is a multiple of this number, and so is each one that adds to it.
bool is_multiple_for_each_operand(const CaseId& id, const Axis& common, Index number);

const char* objection_to_interleaving(const CaseId& id);

}  // namespace cuconform
