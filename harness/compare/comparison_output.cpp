#include "harness/compare/comparison_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/report/text_table.hpp"

namespace cuconform {
namespace {

constexpr std::array all_speeds{Speed::slower, Speed::faster, Speed::unsure, Speed::same};

std::string changes_text(const Comparison& comparison) {
  std::string text;
  for (std::optional<Change::Kind> kind; const Change& change : comparison.changes) {
    if (std::exchange(kind, change.kind) != change.kind)
      text += fmt::format("\n{}\n", change_kinds.at(change.kind).second);
    text += fmt::format("  {}{}{}{}: {}\n", change.regression ? "REGRESSION " : "",
                        some_names(change.names, 12), change.check.empty() ? "" : ", ",
                        change.check, change.detail);
    if (!change.example.empty()) text += fmt::format("    {}\n", change.example);
  }
  return text;
}

// The points that stayed the same are listed only if they are few.
std::string speeds_text(const Comparison& comparison) {
  if (comparison.timings.empty()) return "";
  std::vector<TextRow> rows;
  for (const Speed speed : all_speeds)
    for (const auto& [id, change] : comparison.timings)
      if (change.speed == speed && (speed != Speed::same || comparison.count(speed) <= 20))
        rows.push_back({std::string(change.name()),
                        duration_text(change.base_us) + " to " + duration_text(change.new_us),
                        change.text(),
                        change.doubt.empty() ? id : fmt::format("{}  ({})", id, change.doubt)});
  return fmt::format("\nTiming: {}\n{}", speed_counts_text(comparison), text_table(rows));
}

Json run_identity(const SavedRun& run) {
  return {{"folder", run.folder.string()}, {"gpu", run.gpu},         {"driver", run.driver},
          {"toolkit", run.toolkit},        {"started", run.started}, {"complete", run.complete}};
}

}  // namespace

std::string some_names(const std::vector<std::string>& names, std::size_t most) {
  if (names.size() <= most + 1) return fmt::format("{}", fmt::join(names, " "));
  return fmt::format("{} and {} more", fmt::join(std::span(names).first(most), " "),
                     names.size() - most);
}

std::string speed_counts_text(const Comparison& comparison) {
  std::vector<std::string> parts;
  parts.reserve(all_speeds.size());
  for (const Speed speed : all_speeds)
    parts.push_back(fmt::format("{} {}", comparison.count(speed), SpeedChange{speed}.name()));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string comparison_text(const Comparison& comparison) {
  std::string text = fmt::format("base  {}: {}\nnew   {}: {}\n", comparison.base.label(),
                                 comparison.base.folder.string(), comparison.now.label(),
                                 comparison.now.folder.string());
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("warning: {}\n", warning);
  std::vector<TextRow> fields;
  fields.reserve(comparison.environment.size());
  for (const auto& [name, before, after] : comparison.environment)
    fields.push_back(
        {name, before.empty() ? "none" : before, "to", after.empty() ? "none" : after});
  if (!fields.empty()) text += "\nEnvironment\n" + text_table(fields);
  text += changes_text(comparison) + speeds_text(comparison);
  if (comparison.has_regression()) return text + "\nREGRESSION, see above.\n";
  if (!comparison.no_verdict.empty()) return text + "\nNo verdict. " + comparison.no_verdict + '\n';
  return text + "\nNo regression.\n";
}

std::string comparison_json(const Comparison& comparison) {
  Json json{{"base", run_identity(comparison.base)},
            {"new", run_identity(comparison.now)},
            {"regression", comparison.has_regression()},
            {"no_verdict", text_or_null(comparison.no_verdict)},
            {"warnings", comparison.warnings},
            {"environment", Json::array()}};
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
