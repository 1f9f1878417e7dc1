// A batch of no members. The operands are those of one member, and must all stay as they are.
#include "harness/model/cases/parameter_names.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// Counted from the last parameter, because a call's arguments leave out the handle.
std::optional<std::size_t> count_from_the_end(const Function& function) {
  const auto names = parameter_names(function);
  for (std::size_t i = 0; i < names.size(); ++i)
    if (names[i] == "batchCount" || names[i] == "batchSize" || names[i] == "group_count")
      return names.size() - i;
  return std::nullopt;
}

}  // namespace

const char* objection_to_an_empty_batch(const CaseId& id) {
  if (!count_from_the_end(id.symbol().function))
    return "batch=0 needs a routine that takes the number of members as an argument";
  if (id[axis::plant] != Plant::none || id[axis::illegal] != 0 || id[axis::run] != Extent::whole ||
      !id.data().empty())
    return "batch=0 cannot be combined with plant=, illegal=, run= or data=";
  return nullptr;
}

void empty_the_batch(Record& record, const CaseId& id) {
  record.end_at(id.symbol().name());
  for (Step& step : record.calls.steps)
    if (const auto back = count_from_the_end(step.function))
      step.arguments.at(step.arguments.size() - *back) = {Argument::Kind::integer, 0};
  record.contract.control = [](const Member&) {};
  for (OperandRecord& operand : record.operands) {
    operand.scratch = true;
    // An `info` on the host is about the call, and belongs to no member.
    if (operand.role == OperandRole::data || !operand.on_host) operand.written = Part::none;
  }
}

}  // namespace cuconform
