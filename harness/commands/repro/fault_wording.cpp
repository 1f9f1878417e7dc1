#include "harness/commands/repro/fault_wording.hpp"

#include <fmt/format.h>

#include "harness/model/cases/routine_name.hpp"
#include "harness/model/text/json_file.hpp"
#include "harness/model/text/names.hpp"
#include "harness/model/variations/variations.hpp"
#include "harness/platform/installation.hpp"

namespace cuconform {
namespace {

const JsonNode& report_wording() {
  static const JsonNode wording = JsonNode::read(suites_folder() / "report_wording.json");
  return wording;
}

JsonNode wording_of(const Symbol& symbol, std::string_view check) {
  const auto names = [](const JsonNode& globs, const std::string& name) {
    return std::ranges::any_of(globs.texts(),
                               [&](const std::string& glob) { return glob_matches(glob, name); });
  };
  for (const JsonNode& entry : report_wording().items_at("checks")) {
    const auto routines = entry.find("routines");
    if (names(entry.at("check"), std::string(check)) &&
        (!routines || names(*routines, routine_name(symbol))))
      return entry;
  }
  throw std::logic_error(fmt::format("report_wording.json lacks the check '{}'", check));
}

std::string wrong_status(const CaseId& id, const Failure& failure) {
  const auto status = std::ranges::find_if(
      failure.symptoms, [](const std::string& each) { return glob_matches("*_STATUS_*", each); });
  const std::string returned = status == failure.symptoms.end() ? "the wrong status" : *status;
  if (const Index illegal = id[axis::illegal]; illegal != 0)
    return fmt::format("returns {} for an illegal {}", returned, axis::illegal.text(illegal));
  return "returns " + returned;
}

}  // namespace

std::string fault_of(const CaseId& id, const Failure& failure) {
  // An info or a size that was left unwritten is best named by its own check.
  const bool is_a_report =
      glob_matches("*info", failure.check) || failure.check == "workspace-size";
  for (const auto& [glob, fault] : report_wording().members_at("symptoms"))
    for (const std::string& shown : failure.symptoms)
      if (glob_matches(glob, shown) &&
          (!is_a_report || std::ranges::count(symptom::total, shown) == 0))
        return fmt::format(fmt::runtime(fault.text()), shown.substr(glob.size() - 1));
  if (failure.check == status_check) return wrong_status(id, failure);
  return wording_of(id.symbol(), failure.check).at("fault").text();
}

std::string demand_of(const Symbol& symbol, std::string_view check) {
  return wording_of(symbol, check).at("expected").text();
}

}  // namespace cuconform
