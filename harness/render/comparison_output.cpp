#include "harness/render/comparison_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/render/workload_output.hpp"

namespace cuconform {
namespace {

Json run_identity(const RunSummary& run) {
  return {{"folder", run.folder.string()},      {"gpu", run.environment.gpu()},
          {"driver", run.environment.driver()}, {"toolkit", run.environment.toolkit()},
          {"started", run.settings.started},    {"complete", run.complete}};
}

}  // namespace

std::string speed_counts_text(const Comparison& comparison) {
  std::vector<std::string> parts;
  parts.reserve(all_speeds.size());
  for (const Speed speed : all_speeds)
    parts.push_back(fmt::format("{} {}", comparison.count(speed), SpeedChange{speed}.name()));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string comparison_json(const Comparison& comparison, const std::vector<KnownBug>& bugs) {
  Json json{{"base", run_identity(comparison.base)},
            {"new", run_identity(comparison.now)},
            {"regression", comparison.has_regression()},
            {"no_verdict", text_or_null(comparison.no_verdict)},
            {"warnings", comparison.warnings},
            {"bits_compared", comparison.bits_compared},
            {"environment", Json::array()}};
  if (comparison.now.workload)
    json["workload"] =
        workload_json(comparison.now, comparison.workload ? &*comparison.workload : nullptr, bugs);
  for (const auto& [name, before, after] : comparison.environment)
    json["environment"].push_back(
        {{"field", name}, {"base", text_or_null(before)}, {"new", text_or_null(after)}});
  for (const auto& [key, heading] : change_kinds) json[key] = Json::array();
  for (const Change& change : comparison.changes)
    json[change_kinds.at(change.kind).first].push_back({{"names", change.names},
                                                        {"check", text_or_null(change.check)},
                                                        {"example", text_or_null(change.example)},
                                                        {"detail", change.detail},
                                                        {"regression", change.regression}});
  Json& timings = json["timings"] = Json::array();
  for (const auto& [id, change] : comparison.timings)
    timings.push_back({{"id", id},
                       {"verdict", change.name()},
                       {"base_us", change.base_us},
                       {"new_us", change.new_us},
                       {"ratio", change.ratio},
                       {"interval", {change.low, change.high}},
                       {"doubt", text_or_null(std::string(change.doubt))}});
  return json_text(json, 2) + '\n';
}

}  // namespace cuconform
