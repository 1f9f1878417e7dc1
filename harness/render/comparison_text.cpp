// What `compare` prints.
#include <fmt/format.h>

#include "harness/model/text/counted.hpp"
#include "harness/render/comparison_output.hpp"
#include "harness/render/document/document.hpp"
#include "harness/render/screen.hpp"
#include "harness/render/workload_output.hpp"
#include "harness/results/compare/balance.hpp"

namespace cuconform {
namespace {

using Changes = std::vector<const Change*>;

std::string heading_text(const Comparison& comparison, const std::vector<KnownBug>& bugs,
                         bool all) {
  std::string text = fmt::format("base  {}: {}\nnew   {}: {}\n", comparison.base.label(),
                                 comparison.base.folder.string(), comparison.now.label(),
                                 comparison.now.folder.string());
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("warning: {}\n", warning);
  if (comparison.now.workload)
    text += workload_text(comparison.now, comparison.workload ? &*comparison.workload : nullptr,
                          bugs, all);
  return text;
}

std::string environment_table(const Comparison& comparison) {
  Table table{"Environment"};
  for (const auto& [name, before, after] : comparison.environment)
    table.rows.push_back(
        cells({name, before.empty() ? "none" : before, "to", after.empty() ? "none" : after}));
  return terminal_table(table);
}

// One for each change, with the heading of its kind if it is the first.
std::vector<std::string> change_blocks(const Changes& changes) {
  std::vector<std::string> blocks;
  for (std::optional<Change::Kind> kind; const Change* change : changes) {
    std::string& text = blocks.emplace_back();
    if (std::exchange(kind, change->kind) != change->kind)
      text += fmt::format("\n{}\n", change_kinds.at(change->kind).second);
    text += fmt::format("  {}{}{}{}: {}\n", change->regression ? "REGRESSION " : "",
                        some_names(change->names, 12), change->check.empty() ? "" : ", ",
                        change->check, change->detail);
    if (!change->example.empty()) text += fmt::format("    {}\n", change->example);
  }
  return blocks;
}

std::map<Change::Kind, std::vector<std::string>> names_by_kind(
    std::span<const Change* const> changes) {
  std::map<Change::Kind, std::vector<std::string>> names;
  for (const Change* change : changes)
    for (auto& of_kind = names[change->kind]; const std::string& name : change->names)
      if (std::ranges::count(of_kind, name) == 0) of_kind.push_back(name);
  return names;
}

std::string regressions_left_out(std::span<const Change* const> changes) {
  if (changes.empty()) return "";
  std::vector<std::string> parts;
  for (const auto& [kind, names] : names_by_kind(changes))
    parts.push_back(fmt::format("{}: {}.", change_kinds.at(kind).second, some_names(names, 3)));
  return fmt::format("  Not shown: {}. {}\n", counted(std::ssize(changes), "more regression"),
                     fmt::join(parts, " "));
}

std::string line_for_each_kind(const Changes& changes) {
  std::string text;
  for (const auto& [kind, names] : names_by_kind(changes))
    text += fmt::format("  {}: {}\n", change_kinds.at(kind).second, some_names(names, 3));
  return text.empty() ? "" : "\nChanges that are not regressions\n" + text;
}

std::string balance_table(const Comparison& comparison, const std::vector<KnownBug>& bugs) {
  // A workload has no pinned cases to show that a bug is absent.
  if (comparison.workload) return "";
  Table table{"Known bugs, by harm", cells({"harm", "present", "fixed", "new", "failing cases"})};
  for (const Balance::Row& row : Balance({&comparison.base}, {&comparison.now}, bugs).rows)
    table.rows.push_back(
        cells({std::string(row.harm), std::to_string(row.present), std::to_string(row.fixed.size()),
               std::to_string(row.came.size()),
               with_commas(row.cases_before) + " to " + with_commas(row.cases_now)}));
  return terminal_table(table);
}

// The greatest change first.
std::vector<CellList> speed_rows(const Comparison& comparison, Speed speed) {
  std::multimap<double, CellList> by_change;
  for (const auto& [id, change] : comparison.timings)
    if (change.speed == speed)
      by_change.emplace(
          -std::abs(std::log(change.ratio)),
          cells({std::string(change.name()),
                 duration_text(change.base_us) + " to " + duration_text(change.new_us),
                 change.text(),
                 change.doubt.empty() ? id : fmt::format("{}  ({})", id, change.doubt)}));
  std::vector<CellList> rows;
  rows.reserve(by_change.size());
  for (const auto& [change, row] : by_change) rows.push_back(row);
  return rows;
}

std::string speeds_text(const Comparison& comparison, const std::vector<CellList>& rows) {
  if (comparison.timings.empty() || comparison.workload) return "";
  return fmt::format("\nTiming: {}\n{}", speed_counts_text(comparison),
                     terminal_table({.rows = rows}));
}

std::string verdict_text(const Comparison& comparison) {
  if (comparison.has_regression()) return "\nREGRESSION, see above.\n";
  if (comparison.workload_is_wrong)
    return "\nNo regression, but the workload is WRONG, see above.\n";
  if (!comparison.no_verdict.empty()) return "\nNo verdict. " + comparison.no_verdict + '\n';
  return "\nNo regression.\n";
}

std::string whole_comparison(const Comparison& comparison, const std::string& heading,
                             const std::string& balance) {
  Changes changes;
  for (const Change& change : comparison.changes) changes.push_back(&change);
  // The points that stayed the same are listed only if they are few.
  std::vector<CellList> points;
  for (const Speed speed : all_speeds)
    if (speed != Speed::same || comparison.count(speed) <= 20)
      std::ranges::move(speed_rows(comparison, speed), std::back_inserter(points));
  return fmt::format("{}{}{}{}{}{}", heading, environment_table(comparison),
                     fmt::join(change_blocks(changes), ""), balance,
                     speeds_text(comparison, points), verdict_text(comparison));
}

std::string brief_comparison(const Comparison& comparison, std::string text,
                             const std::string& balance) {
  constexpr std::size_t most_slower_points = 5;
  Changes regressions;
  Changes others;
  for (const Change& change : comparison.changes)
    (change.regression ? regressions : others).push_back(&change);
  std::vector<CellList> slower = speed_rows(comparison, Speed::slower);
  slower.resize(std::min(slower.size(), most_slower_points));

  const std::string ending = line_for_each_kind(others) + balance +
                             speeds_text(comparison, slower) + "\nTo see every change, add --all." +
                             verdict_text(comparison);
  const std::vector<std::string> blocks = change_blocks(regressions);
  const std::size_t shown = blocks_that_fit(blocks, screen_lines - 1 - lines_in(text + ending));
  for (std::size_t i = 0; i < shown; ++i) text += blocks[i];
  return text + regressions_left_out(std::span(regressions).subspan(shown)) + ending;
}

}  // namespace

std::string comparison_text(const Comparison& comparison, const std::vector<KnownBug>& bugs,
                            bool all) {
  const std::string balance = balance_table(comparison, bugs);
  std::string whole = whole_comparison(comparison, heading_text(comparison, bugs, true), balance);
  return all || lines_in(whole) <= screen_lines
             ? whole
             : brief_comparison(comparison, heading_text(comparison, bugs, false), balance);
}

}  // namespace cuconform
