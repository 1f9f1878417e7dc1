#include "harness/triage/checking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reference/expected.hpp"

namespace cuconform {
namespace {

std::vector<std::string> recognise_symptoms(std::string_view check, const Record& record,
                                            Evaluator& evaluate) {
  std::vector<std::string> symptoms;
  for (const Symptom& symptom : record.symptoms)
    if (std::ranges::count(symptom.of_checks, check) > 0 &&
        score(symptom.shows, record.type, evaluate).passed())
      symptoms.emplace_back(symptom.name);
  return symptoms;
}

std::string failure_message(const Score& result, const Record& record, Index member) {
  std::string message = record.members > 1 ? fmt::format("member {}: ", member) : "";
  if (!result.exact)
    message += fmt::format("ratio {:.3g} against a limit of {}; ", result.ratio, result.limit);
  else if (result.ratio > 1)
    message += fmt::format("{} entries are wrong; ", result.ratio);
  return message + result.detail;
}

void add_failure(std::vector<Failure>& failures, Failure failure) {
  const auto alike = std::ranges::find_if(failures, [&](const Failure& other) {
    return other.check == failure.check && other.symptoms == failure.symptoms &&
           other.input == failure.input;
  });
  if (alike == failures.end())
    failures.push_back(std::move(failure));
  else
    ++alike->members;
}

// The operand itself, or turned, or a triangle of it.
std::optional<OperandState> operand_shown_by(const Expression& got) {
  const Expression::Node& node = got.node();
  return node.name == "transpose" || node.name == "triangle" ? operand_shown_by(node.arguments[0])
                                                             : node.leaf;
}

void note_pass(std::string_view check, const Score& result, Outcome& outcome) {
  if (!outcome.closest_check.empty() &&
      result.ratio / result.limit <= outcome.ratio / outcome.limit)
    return;
  outcome.closest_check = check;
  outcome.ratio = result.ratio;
  outcome.limit = result.limit;
}

}  // namespace

std::map<std::string, Index> measure_input(const Record& record, const Image& image,
                                           std::byte* before, Index member) {
  const auto found = std::ranges::find(record.operands, true, &OperandRecord::is_matrix);
  if (found == record.operands.end() || found->read == Part::none) return {};
  Matrix a = image.view(before, found - record.operands.begin(), member).load(found->read);
  if (found->hermitian) a = mirrored(a, found->read);
  if (found->symmetric) a = symmetrised(a, found->read);
  const double largest = largest_modulus(a);
  if (!std::isfinite(largest)) return {};
  // Beyond this, the singular values would take longer than a case may.
  if (std::min(a.rows(), a.cols()) > 4096) return {};
  const auto [lost, condition] = conditioning_of(a, found->type);
  std::map<std::string, Index> properties{{"exponent", largest == 0 ? 0 : std::ilogb(largest)},
                                          {"rank", std::min(a.rows(), a.cols()) - lost},
                                          {"nullity", lost},
                                          {"extra-columns", a.cols() - a.rows()}};
  if (lost == 0) properties["condition"] = std::ilogb(condition);
  return properties;
}

Evaluator evaluator_of(const Record& record, const Image& image, std::byte* before,
                       std::byte* after, Index member) {
  return Evaluator([&record, &image, before, after, member](OperandState state) {
    if (!state.before_the_call) return image.view(after, state.operand, member).load();
    return image.view(before, state.operand, member).load(record.operands[state.operand].read);
  });
}

std::optional<Failure> check_guards(const Image& image, const std::byte* before,
                                    const std::byte* after) {
  const auto trespass = image.find_trespass(before, after);
  if (!trespass) return std::nullopt;
  return Failure{.check = std::string(trespass->check),
                 .symptoms = {trespass->symptom},
                 .message = trespass->message};
}

void check_members(const Record& record, const Image& image, std::byte* before, std::byte* after,
                   Index first_member, Outcome& outcome,
                   const std::function<bool(Index member)>& excused) {
  for (Index member = 0; member < record.members; ++member) {
    Evaluator evaluate = evaluator_of(record, image, before, after, member);
    std::map<std::string, Index> input;  // measured at the first failure
    for (const auto& [name, check] : record.checks) {
      const Score result = score(check, record.type, evaluate);
      if (result.passed()) {
        note_pass(name, result, outcome);
        continue;
      }
      if (excused && excused(member)) break;
      if (input.empty()) input = measure_input(record, image, before, member);
      Failure failure{.check = std::string(name),
                      .symptoms = recognise_symptoms(name, record, evaluate),
                      .input = input,
                      .first_member = first_member + member,
                      .ratio = result.ratio,
                      .limit = result.limit,
                      .message = failure_message(result, record, first_member + member)};
      if (const auto got = operand_shown_by(check.got);
          got && image.is_untouched(before, after, got->operand, member))
        failure.symptoms.emplace_back("unwritten");
      const Matrix& result_seen = evaluate(check.got);
      if (std::isnan(largest_modulus(result_seen))) failure.symptoms.emplace_back("nan");
      if (result_seen.rows() * result_seen.cols() == 1 && result_seen(0) == 0.0)
        failure.symptoms.emplace_back("zero");
      add_failure(outcome.failures, std::move(failure));
    }
  }
}

}  // namespace cuconform
