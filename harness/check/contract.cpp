#include "harness/check/contract.hpp"

#include <fmt/format.h>

#include "harness/cases/stored_input.hpp"
#include "harness/triage/control_run.hpp"

namespace cuconform {
namespace {

std::string of_member(Index member, Index members) {
  return members > 1 ? fmt::format(" in matrix {}", member) : "";
}

// An input that the family converts itself has no operand, and is read whole.
OperandRecord role_of(std::string_view name, const Record& record) {
  const auto found = std::ranges::find(record.operands, name, &OperandRecord::name);
  if (found != record.operands.end()) return *found;
  return {.name = name, .type = record.type, .read = Part::all};
}

void require_representable(const OperandRecord& role, const Matrix& a, const Matrix& rounded,
                           const std::string& where) {
  for (Index j = 0; j < a.cols(); ++j)
    for (auto [i, end] = rows_in(role.read, a.rows(), j); i < end; ++i) {
      const auto is_finite = [](Scalar z) {
        return std::isfinite(z.real()) && std::isfinite(z.imag());
      };
      if (is_finite(a(i, j)) && is_finite(rounded(i, j)) &&
          (a(i, j).imag() == 0 || rounded.complex()))
        continue;
      const std::string entry = fmt::format("{}({},{}){}", role.name, i, j, where);
      if (!is_finite(a(i, j)))
        throw OutsideContract(fmt::format("not finite: {} is NaN or Inf", entry));
      if (!is_finite(rounded(i, j)))
        throw OutsideContract(
            fmt::format("not finite: {} overflows {}", entry, name_of(role.type)));
      throw OutsideContract(
          fmt::format("wrong type: {} is complex, and the routine is real", entry));
    }
}

std::vector<Matrix> as_passed(const OperandRecord& role, const MatrixFile& file, Remarks& remarks) {
  const Index count = std::ssize(file.members);
  std::vector<Matrix> members;
  bool changed = file.rounded;
  bool symmetric = true;
  for (const Matrix& a : file.members) {
    const Matrix rounded = rounded_to(role.type, a);
    require_representable(role, a, rounded, of_member(std::ssize(members), count));
    changed = changed || largest_modulus(difference(rounded, a)) > 0;
    members.push_back(role.hermitian ? mirrored(rounded, role.read) : rounded);
    symmetric =
        symmetric && (!role.hermitian || largest_modulus(difference(members.back(), rounded)) == 0);
  }
  if (changed)
    remarks.warnings.insert(fmt::format("{} is rounded to {}", role.name, name_of(role.type)));
  if (!symmetric)
    remarks.warnings.insert(
        fmt::format("{} is not {}, so it is judged on its {} triangle{}; uplo chooses the other",
                    role.name, is_complex(role.type) ? "Hermitian" : "symmetric",
                    name_of(role.read), is_complex(role.type) ? " with a real diagonal" : ""));
  if (role.read == Part::none)
    remarks.warnings.insert(fmt::format("{} is not read with these options", role.name));
  return members;
}

// The members on which the routine promises nothing.
std::set<Index> note_breaches(const CaseId& id, const StoredInput& input, Index count,
                              Remarks& remarks) {
  std::set<Index> unjudged;
  std::map<std::string_view, std::vector<Index>> members_by_breach;
  for (Index member = 0; member < count; ++member) {
    const Record record = Case::record(id.with(axis::member, member), &input, std::nullopt);
    if (record.preconditions.empty()) break;
    const Precondition* broken = ControlRun(record).broken_precondition(0);
    if (!broken) continue;
    members_by_breach[broken->breach].push_back(member);
    if (!broken->reported) unjudged.insert(member);
  }
  for (const auto& [breach, members] : members_by_breach)
    remarks.breaches.insert(
        fmt::format("{}{}{}", breach, of_member(members[0], count),
                    members.size() > 1 ? fmt::format(" and {} more", members.size() - 1) : ""));
  return unjudged;
}

}  // namespace

AdmittedInput admit(const Fitted& fitted, const std::vector<UserOperand>& operands,
                    Remarks& remarks) {
  const Record record = Case::record(fitted.id, nullptr, std::nullopt);
  AdmittedInput admitted;
  for (std::size_t i = 0; i < operands.size(); ++i)
    admitted.input[std::string(fitted.names[i])] =
        as_passed(role_of(fitted.names[i], record), operands[i].file, remarks);
  for (const InputShape& shape : record.inputs)
    if (!admitted.input.contains(shape.name) && role_of(shape.name, record).read != Part::none)
      remarks.warnings.insert(
          fmt::format("{0} is generated, {1}x{2}; --input {0}=FILE gives your own", shape.name,
                      shape.rows, shape.cols));

  CaseId id = fitted.id;
  id.set_data(content_name(admitted.input));
  const Index count = std::ssize(operands[0].file.members);
  const std::set<Index> unjudged = note_breaches(id, admitted.input, count, remarks);
  // A batched routine gets each unbroken stretch of the others in one call.
  for (Index first = 0, end = 0; first < count; first = end) {
    end = first + 1;
    if (unjudged.contains(first)) continue;
    while (id.has(axis::batch) && end < count && !unjudged.contains(end)) ++end;
    admitted.cases.push_back(id.with(axis::member, first).with(axis::batch, end - first));
  }
  return admitted;
}

}  // namespace cuconform
