#pragma once

#include "harness/cases/case.hpp"
#include "harness/triage/checking.hpp"

namespace cuconform::test {

// A case after the host control has run, open to tampering.
struct HostCase {
  explicit HostCase(const std::string& text) : id(CaseId::parse(text)) {
    image.fill(before.data(), after.data());
    std::ranges::copy(before, after.begin());
    for (Index member = 0; member < record.members; ++member)
      record.control(
          [&](std::size_t operand) { return image.view(after.data(), operand, member); });
  }

  bool passes() {
    Outcome outcome;
    check_members(record, image, before.data(), after.data(), 0, outcome);
    return outcome.failures.empty() && !image.find_trespass(before.data(), after.data());
  }
  std::string input_hash() { return image.hash_inputs(before.data()); }

  CaseId id;
  Record record = Case::record(id, nullptr, std::nullopt);
  Image image{record};
  std::vector<std::byte> before = std::vector<std::byte>(image.bytes());
  std::vector<std::byte> after = before;
};

}  // namespace cuconform::test
