// What a condition changes in a record. The rest is up to whoever makes the calls.
#include "harness/model/outcome.hpp"
#include "harness/model/variations/variations.hpp"
#include "reference/entrywise.hpp"

namespace cuconform {
namespace {

// Beyond this, an operand spans so much memory that its case needs the GPU to itself.
constexpr Index longest_plain_stride = Index{1} << 20;

// One in three stays positive, so that the two zeros meet. None on the diagonal does.
Matrix with_negative_zeros(Matrix values) {
  const Index parts = values.complex() ? 2 : 1;
  for (Index at = 0; at < std::ssize(values.parts()); ++at) {
    const Index row = at / parts % values.rows();
    const Index col = at / parts / values.rows();
    if (values.parts()[at] == 0 && (row + 2 * col) % 3 != 2) values.parts()[at] = -0.0;
  }
  return values;
}

void give_negative_zeros(Record& record) {
  for (OperandRecord& operand : record.operands)
    if (operand.values && !is_integer(operand.type))
      operand.values = [values = operand.values](Type type, Index member) {
        return with_negative_zeros(values(type, member));
      };
  for (const auto& [name, check] : std::vector(record.contract.checks))
    if (check.keeps_signs)
      record.contract.checks.push_back(
          {sign_of_zero_check, equal(sign_bits(check.got), sign_bits(check.want))});
}

// A routine that refuses an offset of one element has operands of 16 bytes' alignment.
Index alignment_of_operands(const CaseId& id) {
  return id.with(axis::offset, 1).objection() ? 16 : 1;
}

}  // namespace

bool is_conditional(const CaseId& id) {
  return id[axis::condition] != Condition::none || id[axis::sequence] != 0 ||
         id[axis::promise] == Promise::stream_order;
}

CaseId without_conditions(const CaseId& id) {
  return id.with(axis::condition, 0).with(axis::sequence, 0).with(axis::promise, 0);
}

bool is_an_ordinary_call(const CaseId& id) {
  const auto is_far_apart = [&](const Axis* axis) {
    return axis->default_value && axis->highest == largest_wide_size &&
           std::abs(id.value(*axis)) > longest_plain_stride;
  };
  return id[axis::illegal] == 0 && id[axis::run] == Extent::whole && id[axis::batch] > 0 &&
         id[axis::plant] == Plant::none && id[axis::promise] == Promise::none &&
         !is_conditional(id) && id[axis::mode] <= Mode::emulated && !id[axis::thin] &&
         std::ranges::none_of(id.symbol().axes, is_far_apart);
}

const char* objection_to_conditions(const CaseId& id) {
  const Condition condition = id[axis::condition];
  const bool has_sequence = id[axis::sequence] != 0;
  if (condition == Condition::none && !has_sequence) return nullptr;
  if ((condition != Condition::none && has_sequence) ||
      !is_an_ordinary_call(id.with(axis::condition, 0).with(axis::sequence, 0)))
    return "condition= and sequence= need an ordinary call, so they cannot be combined with each "
           "other, illegal=, run=, plant=, promise=, thin=, batch=0, a mode= that sets a stream, "
           "or a stride above 1048576";
  if (has_sequence && !id.data().empty()) return "sequence= cannot be combined with data=";
  if (condition == Condition::blocked_default_stream && !id.has(axis::promise))
    return "condition=blocked_default_stream needs a routine that takes a stream";
  if (const HandleKind* handle = id.symbol().function.signature->handle;
      condition == Condition::other_settings && (!handle || handle->settings.size() < 2))
    return "condition=other_settings needs a routine whose handle has modes";
  // Equal terms round alike, so that errors depend on the order of a sum, and need not cancel.
  if (condition == Condition::tight_limits &&
      (id.value(axis::matrix) > axis::matrix.parse("normal") || id[axis::scale] != Scale::one ||
       !id.data().empty()))
    return "condition=tight_limits needs matrix=random or normal, without scale= or data=";
  return nullptr;
}

void set_condition(Record& record, const CaseId& id) {
  Scheduling& scheduling = record.scheduling;
  scheduling.condition = id[axis::condition];
  if (scheduling.has_unmapped_pages()) scheduling.alignment = alignment_of_operands(id);
  if (scheduling.condition == Condition::negative_zeros) give_negative_zeros(record);
  // Another lane could wait for a blocked stream or take memory, and destroying a handle waits for
  // all lanes.
  scheduling.alone = scheduling.alone || scheduling.blocks_a_stream() ||
                     scheduling.condition == Condition::repeated_calls || id[axis::sequence] != 0;
}

}  // namespace cuconform
