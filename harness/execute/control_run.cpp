#include "harness/execute/control_run.hpp"

#include <chrono>
#include <cstring>

#include "harness/execute/checking.hpp"

namespace cuconform {

Image::AddressOfMember addresses_in(const Image& image, std::byte* block) {
  return [&image, block](std::size_t operand, Index member) {
    return block + image.member_offset(operand, member);
  };
}

void run_control(const Record& record, const Image& image, std::byte* before, std::byte* after) {
  image.fill(before, addresses_in(image, after));
  run_control_again(record, image, before, after);
}

double run_control_again(const Record& record, const Image& image, const std::byte* before,
                         std::byte* after) {
  std::memcpy(after, before, image.bytes());
  const auto start = std::chrono::steady_clock::now();
  for (Index member = 0; member < record.members; ++member)
    record.contract.control(
        [&](std::size_t operand) { return image.view(after, operand, member); });
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

ControlRun::ControlRun(const Record& of)
    : record(of), image(of), before(image.bytes()), after(image.bytes()) {
  run_control(record, image, before.data(), after.data());
}

Evaluator ControlRun::evaluator(Index member) {
  return evaluator_of(record, image, before.data(), after.data(), member);
}

bool ControlRun::passes() {
  if (!check_guards(image, before.data(), after.data()).empty()) return false;
  Outcome outcome;
  check_members(record, image, before.data(), after.data(), 0, outcome);
  return outcome.failures.empty();
}

std::string_view ControlRun::failed_check(Index member) {
  Evaluator evaluate = evaluator(member);
  for (const auto& [name, check] : record.contract.checks)
    if (!score(check, record.type, evaluate).passed()) return name;
  return {};
}

const Precondition* ControlRun::broken_precondition(Index member) {
  Evaluator evaluate = evaluator(member);
  for (const Precondition& precondition : record.contract.preconditions)
    if (!score(precondition.holds, record.type, evaluate).passed()) return &precondition;
  return nullptr;
}

}  // namespace cuconform
