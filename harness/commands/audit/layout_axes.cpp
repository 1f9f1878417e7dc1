#include "harness/commands/audit/layout_axes.hpp"

#include <bit>

#include "harness/model/cases/case.hpp"
#include "harness/model/cases/operand_layout.hpp"

namespace cuconform {
namespace {

// No kernel is chosen by an alignment above this.
constexpr Index widest_access = 16;

class LayoutSetter {
 public:
  LayoutSetter(CaseId& id, const OperandRecord& operand) : id_(id), operand_(operand) {}

  void follow(const OperandPlace& place, std::size_t index) {
    const bool has_strides = operand_.members > 1 && !place.is_pointer_array;
    if (has_strides && place.stride == 0) share(index);
    if (!operand_.is_matrix) return;

    Index pad = place.ld - operand_.ld;
    Index gap = has_strides ? place.stride - place.ld * operand_.cols : 0;
    if (has_strides && place.stride >= operand_.rows &&
        place.stride * operand_.members <= place.ld && operand_.cols > 1 && interleave()) {
      pad = place.ld - place.stride * operand_.members;
      gap = place.stride - operand_.rows;
    }
    set(&OperandLayout::pad, axis::own_pad, axis::pad, pad);
    set(&OperandLayout::gap, axis::own_gap, axis::gap, gap);
    const Index alignment = Index{1}
                            << std::countr_zero<std::uint64_t>(place.address | widest_access);
    if (alignment < widest_access && !place.is_pointer_array)
      set(&OperandLayout::offset, axis::own_offset, axis::offset,
          alignment / size_of(operand_.type));
  }

 private:
  bool take(const Axis& axis, Index value, const std::function<bool(const CaseId&)>& has_effect) {
    if (!id_.has(axis) || value <= 0 || value > axis.highest) return false;
    CaseId changed = id_.with(axis, value);
    if (changed.objection() || !has_effect(changed)) return false;
    id_ = std::move(changed);
    return true;
  }

  // An axis for all operands goes by the first that needs it.
  void set(Index OperandLayout::* part, const AxisOfEachOperand& own, const Axis& common,
           Index value) {
    const auto has_effect = [&](const CaseId& id) {
      return layout_of(id, operand_.name).*part == value;
    };
    const Index added = value - id_.value(common);
    for (const Axis& axis : own)
      if (id_.value(axis) == 0 && layout_of(id_, operand_.name).*part != value &&
          take(axis, added, has_effect))
        return;
    if (largest_of_any_operand(id_, common) == 0) take(common, value, has_effect);
  }

  bool interleave() {
    for (Index bit = 1; bit <= axis::interleaved.highest; bit *= 2)
      if (take(axis::interleaved, id_[axis::interleaved] | bit,
               [&](const CaseId& id) { return layout_of(id, operand_.name).interleaved; }))
        return true;
    return false;
  }

  void share(std::size_t index) {
    const auto is_shared = [&](const CaseId& id) {
      return Case::plain_record(id, nullptr, std::nullopt).operands[index].members == 1;
    };
    for (const std::string_view name : live_calls_of(id_.symbol().function).sharing_axes)
      if (const auto position = id_.symbol().find_axis(name); position && id_.at(*position) == 0)
        for (Index value = 1; value <= id_.symbol().axes[*position]->highest; ++value)
          if (take(*id_.symbol().axes[*position], value, is_shared)) return;
  }

  CaseId& id_;
  const OperandRecord& operand_;
};

}  // namespace

CaseId with_the_layout_of(const std::vector<std::optional<OperandPlace>>& places, CaseId id) {
  const Record record = Case::plain_record(id, nullptr, std::nullopt);
  for (std::size_t i = 0; i < places.size(); ++i)
    if (const auto& place = places[i]; place && !record.operands[i].span)
      LayoutSetter(id, record.operands[i]).follow(*place, i);
  return id;
}

}  // namespace cuconform
