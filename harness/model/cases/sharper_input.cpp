#include "harness/model/cases/sharper_input.hpp"

namespace cuconform {
namespace {

std::vector<Sharpen>& ways_to_sharpen() {
  static std::vector<Sharpen> ways;
  return ways;
}

}  // namespace

SharperInputRegistration::SharperInputRegistration(Sharpen sharpen) {
  ways_to_sharpen().push_back(sharpen);
}

std::vector<CaseId> on_sharper_inputs(const CaseId& id) {
  std::vector<CaseId> cases;
  for (const Sharpen sharpen : ways_to_sharpen())
    if (auto sharper = sharpen(id)) cases.push_back(*std::move(sharper));
  return cases;
}

}  // namespace cuconform
