#include "harness/commands/check/contract.hpp"

#include <fmt/format.h>

#include "harness/commands/check/rank.hpp"
#include "harness/execute/control_run.hpp"
#include "harness/model/cases/stored_input.hpp"

namespace cuconform {
namespace {

std::string of_members(const std::vector<Index>& some, Index members) {
  return of_member(some[0], members) +
         (some.size() > 1 ? fmt::format(" and {} more", some.size() - 1) : "");
}

// The types of one byte saturate, and do not become infinite.
bool overflows(Scalar given, Scalar rounded, Type type) {
  const double lost = std::abs(given.real() - rounded.real());
  return !is_finite(rounded) ||
         (lost >= 1 && (is_integer(type) || lost > std::abs(given.real()) * ulp_of(type)));
}

std::string not_finite(const std::string& entry, Scalar value) {
  const bool nan = std::isnan(value.real()) || std::isnan(value.imag());
  return fmt::format("{} is {}", entry, nan ? "NaN" : "Inf");
}

// Gives a warning about the first entry that is not finite and not read, if there is one.
std::string require_representable(const OperandRecord& role, const Matrix& a, const Matrix& rounded,
                                  const std::string& where) {
  std::string warning;
  for (Index j = 0; j < a.cols(); ++j) {
    const auto [first, end] = rows_in(role.read, a.rows(), j);
    for (Index i = 0; i < a.rows(); ++i) {
      const auto entry = [&] { return fmt::format("{}({},{}){}", role.name, i, j, where); };
      if (i < first || i >= end) {
        if (warning.empty() && !is_finite(a(i, j)))
          warning = not_finite(entry(), a(i, j)) +
                    ", where the routine does not read it with these options";
      } else if (!is_finite(a(i, j)) || rounded(i, j) != a(i, j)) {
        require_a_value_of(role.type, a(i, j), rounded(i, j), std::cref(entry));
      }
    }
  }
  return warning;
}

std::vector<Matrix> as_passed(const OperandRecord& role, const MatrixFile& file, Remarks& remarks) {
  const Index count = std::ssize(file.members);
  std::vector<Matrix> members;
  bool changed = file.rounded;
  bool symmetric = true;
  std::string unread;
  for (const Matrix& a : file.members) {
    const Matrix rounded = rounded_to(role.type, a);
    const std::string warning =
        require_representable(role, a, rounded, of_member(std::ssize(members), count));
    if (unread.empty()) unread = warning;
    changed =
        changed || largest_modulus(rounded_to(Type::c64, difference(rounded, a), role.read)) > 0;
    members.push_back(role.hermitian ? mirrored(rounded, role.read) : rounded);
    symmetric =
        symmetric && (!role.hermitian || largest_modulus(difference(members.back(), rounded)) == 0);
  }
  warn_of_another_type(role.name, changed, file.type, role.type, remarks);
  if (!unread.empty()) remarks.warnings.insert(unread);
  if (!symmetric)
    remarks.warnings.insert(
        fmt::format("{} is not {}, so it is judged on its {} triangle{}; use uplo= to choose the "
                    "other triangle",
                    role.name, is_complex(role.type) ? "Hermitian" : "symmetric",
                    name_of(role.read), is_complex(role.type) ? " with a real diagonal" : ""));
  if (role.read == Part::none)
    remarks.warnings.insert(fmt::format("{} is not read with these options", role.name));
  return members;
}

// By member, whether the routine must report the breach.
using Breaches = std::map<Index, bool>;

Breaches note_breaches(const CaseId& id, const StoredInput& input, Index count, Remarks& remarks) {
  Breaches breaches;
  std::map<std::string_view, std::vector<Index>> members_by_breach;
  for (Index member = 0; member < count; ++member) {
    const Record record = Case::record(id.with(axis::member, member), &input, std::nullopt);
    if (record.contract.preconditions.empty()) break;
    const Precondition* broken = ControlRun(record).broken_precondition(0);
    if (!broken) continue;
    members_by_breach[broken->breach].push_back(member);
    breaches[member] = broken->reported;
  }
  for (const auto& [breach, members] : members_by_breach)
    remarks.breaches.insert(fmt::format("{}{}", breach, of_members(members, count)));
  return breaches;
}

// These members are still judged, since a small residual is possible at any rank.
void note_low_rank(const CaseId& id, std::string_view operation, const Record& record,
                   const StoredInput& input, const Breaches& named_already, Remarks& remarks) {
  const RankNeed* need = rank_need_of(id.symbol(), operation);
  if (need == nullptr || !input.contains(need->operand) || !remarks.ranked.insert(id.data()).second)
    return;
  const OperandRecord role = role_of(need->operand, record);
  const std::vector<Matrix>& members = input.find(need->operand)->second.plain;
  const Index full = std::min(members[0].rows(), members[0].cols());
  std::vector<Index> deficient;
  Index first_rank = 0;
  for (Index member = 0; member < std::ssize(members); ++member) {
    if (named_already.contains(member)) continue;
    const auto rank = rank_as_passed(members[member], role, id);
    if (!rank)
      remarks.notes.insert(
          fmt::format("{} may be singular: the rank is computed only for matrices up to order {}",
                      role.name, largest_order_for_rank));
    if (!rank || *rank == full) continue;
    if (deficient.empty()) first_rank = *rank;
    deficient.push_back(member);
  }
  if (deficient.empty()) return;
  const std::string fact = fmt::format(
      "{} {}{} (rank {} of {}, to the precision of {})", role.name,
      members[0].rows() == members[0].cols() ? "is singular" : "does not have full rank",
      of_members(deficient, std::ssize(members)), first_rank, full, name_of(role.type));
  if (need->use == RankUse::solved_with)
    remarks.breaches.insert(fact);
  else
    remarks.notes.insert(
        fact +
        ". It can be factored, but a solution computed from the factors would be meaningless");
}

}  // namespace

std::string of_member(Index member, Index members) {
  return members > 1 ? fmt::format(" in matrix {}", member) : "";
}

void require_a_value_of(Type type, Scalar given, Scalar rounded,
                        const std::function<std::string()>& entry) {
  if (!is_finite(given)) throw BadValue("not finite: " + not_finite(entry(), given));
  if (overflows(given, rounded, type))
    throw BadValue(fmt::format("not finite: {} overflows {}", entry(), name_of(type)));
  if (given.imag() != 0 && !is_complex(type))
    throw BadValue(fmt::format("wrong type: {} is complex, and the routine is real", entry()));
}

void warn_of_another_type(std::string_view name, bool is_rounded, std::optional<Type> of_the_file,
                          Type passed, Remarks& remarks) {
  if (is_rounded)
    remarks.warnings.insert(fmt::format("{} is rounded to {}", name, name_of(passed)));
  else if (of_the_file && of_the_file != passed)
    remarks.warnings.insert(
        fmt::format("{} is {}, and is passed as {}", name, name_of(*of_the_file), name_of(passed)));
}

AdmittedInput admit(const Fitted& fitted, std::string_view operation,
                    const std::vector<UserOperand>& operands, Remarks& remarks) {
  const Record record = blank_record(fitted.id);
  AdmittedInput admitted;
  for (std::size_t i = 0; i < operands.size(); ++i)
    admitted.input[std::string(fitted.names[i])] =
        as_passed(role_of(fitted.names[i], record), operands[i].file, remarks);
  for (const InputShape& shape : record.inputs)
    if (!admitted.input.contains(shape.name) && role_of(shape.name, record).read != Part::none) {
      remarks.generated.emplace(shape.name);
      remarks.warnings.insert(fmt::format(
          "{0} is generated as a {1}x{2} matrix; to give your own, add --input {0}=FILE",
          shape.name, shape.rows, shape.cols));
    }

  CaseId id = fitted.id;
  id.set_data(content_name(admitted.input));
  const Index count = std::ssize(operands[0].file.members);
  const Breaches breaches = note_breaches(id, admitted.input, count, remarks);
  note_low_rank(id, operation, record, admitted.input, breaches, remarks);
  const auto is_judged = [&](Index member) {
    return !breaches.contains(member) || breaches.at(member);
  };
  // A batched routine gets each unbroken stretch of the others in one call.
  for (Index first = 0, end = 0; first < count; first = end) {
    end = first + 1;
    if (!is_judged(first)) continue;
    while (id.has(axis::batch) && end < count && is_judged(end)) ++end;
    admitted.cases.push_back(id.with(axis::member, first).with(axis::batch, end - first));
  }
  return admitted;
}

}  // namespace cuconform
