#include "harness/commands/hunt/hunt_file.hpp"

#include <nlohmann/json.hpp>

#include "harness/model/text/names.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

// A hunt may be resumed from another folder.
std::string absolute_or_empty(const std::string& file) {
  return file.empty() ? file : std::filesystem::absolute(file).string();
}

Json json_of(const Cause& cause) {
  const CaseResult& example = cause.example;
  return {{"family", example.family},
          {"verdict", name_of(example.verdict)},
          {"check", example.check},
          {"harm", name_of(harm_of_check(example.check))},
          {"cases", cause.cases},
          {"symbols", cause.symbols},
          {"example", example.id},
          {"message", example.message},
          {"shrinking", shrinking_names.at(static_cast<std::size_t>(cause.shrinking))},
          {"needs", cause.needs_text()}};
}

}  // namespace

std::filesystem::path hunt_file_of(const std::filesystem::path& run) { return run / "hunt.json"; }

HuntFile HuntFile::read(const std::filesystem::path& run) {
  const JsonNode file = JsonNode::read(hunt_file_of(run));
  file.require_format(1);
  const JsonNode from = file.at("starts_from");
  const JsonNode tier = from.at("tier");
  const auto tier_number = tier.here([&] { return position_of("tier", tier.text(), tier_names); });
  return {.selection = {.tier = static_cast<Tier>(tier_number),
                        .filters = from.at("filters").texts(),
                        .exclusions = from.at("exclusions").texts(),
                        .cases = from.at("cases").texts(),
                        .table = from.at("table").text(),
                        .workload = from.at("workload").text()},
          .enters_known_bugs = file.at("enters_known_bugs").boolean(),
          .seconds = file.at("seconds").number(),
          .searched = file.at("searched").number()};
}

void HuntFile::write(const std::filesystem::path& run) const {
  Json found = Json::array();
  for (const Cause& cause : causes) found.push_back(json_of(cause));
  const Json from{{"tier", tier_names.at(static_cast<std::size_t>(selection.tier))},
                  {"filters", selection.filters},
                  {"exclusions", selection.exclusions},
                  {"cases", selection.cases},
                  {"table", absolute_or_empty(selection.table)},
                  {"workload", absolute_or_empty(selection.workload)}};
  const Json whole{
      {"format", 1},        {"starts_from", from},  {"enters_known_bugs", enters_known_bugs},
      {"seconds", seconds}, {"searched", searched}, {"causes", found}};
  replace_file(hunt_file_of(run), json_text(whole, 1) + '\n');
}

}  // namespace cuconform
