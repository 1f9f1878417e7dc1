// What passed and what did not.
#include <fmt/format.h>

#include "harness/commands/report/sections.hpp"
#include "harness/render/comparison_output.hpp"

namespace cuconform {
namespace {

Cell counts_cell(const Counts& counts) {
  if (counts.total() == 0) return {"not run", Mark::idle};
  const Verdict worst = worst_verdict(counts);
  std::string text = fmt::format("{} {}", with_commas(counts[worst]), name_of(worst));
  if (counts[worst] < counts.total()) text += " of " + with_commas(counts.total());
  return {text, mark_of(worst)};
}

CellList map_row(const Evidence& evidence, CellList row, std::span<const std::string> symbols) {
  for (const Environs& column : evidence.columns) {
    Counts counts;
    for (const std::string& symbol : symbols)
      if (const auto found = column.by_symbol.find(symbol); found != column.by_symbol.end())
        counts += found->second;
    row.push_back(counts_cell(counts));
  }
  return row;
}

CellList finding_row(const Finding& finding, const RunSummary& run, const std::string& name) {
  std::vector<std::string> notes;
  if (finding.cases > 1 && !finding.shared.conditions.empty())
    notes.push_back(finding.shared.text());
  if (finding.repeats) notes.push_back("repeats " + finding.repeats->text());
  return {{fmt::format("{} {}", with_commas(finding.cases), name_of(finding.verdict)),
           mark_of(finding.verdict), name},
          {finding.family + ' ' + finding.check + (finding.bug.empty() ? "" : ": " + finding.bug),
           Mark::none, some_names({finding.symbols.begin(), finding.symbols.end()}, 8)},
          {finding.message, Mark::none, fmt::format("{}", fmt::join(notes, ". "))},
          code_cell(run.replay_command("cuconform", finding.in_flight.empty()
                                                        ? std::vector{finding.example}
                                                        : finding.in_flight))};
}

// A case that fails outranks a pinned one that passes in another run.
Cell bug_cell(const std::string& bug, const Environs& column, bool was_present) {
  Index cases = 0;
  bool unconfirmed = false;
  std::set<std::string> states;
  for (const RunSummary* run : column.runs) {
    if (run->known_bugs.contains(bug)) states.insert(run->known_bugs.at(bug));
    for (const Finding& finding : run->findings)
      if (finding.bug == bug && was_executed(finding.verdict)) {
        cases += finding.cases;
        unconfirmed |= finding.unconfirmed;
      }
  }
  if (states.contains("present"))
    return {"present", Mark::known,
            cases == 0 ? "" : counted(cases, "case") + (unconfirmed ? ", unconfirmed" : "")};
  if (states.contains("absent")) return {was_present ? "fixed" : "absent", Mark::good};
  return {"not run", Mark::idle};
}

CellList bug_row(const std::string& id, const KnownBug* entry, const Evidence& evidence) {
  CellList row{code_cell(id, entry ? entry->title : "")};
  Cell advice{entry ? entry->workaround : ""};
  std::set<std::string> gpus_with_it;
  for (const Environs& column : evidence.columns) {
    const std::string& gpu = column.runs[0]->environment.gpu();
    if (row.emplace_back(bug_cell(id, column, gpus_with_it.contains(gpu))).mark == Mark::known)
      gpus_with_it.insert(gpu);
    for (const RunSummary* run : column.runs)
      if (run->settings.accepted.contains(id))
        advice.note = "Accepted: " + run->settings.accepted.at(id);
  }
  row.push_back(advice);
  return row;
}

Cell bug_count_cell(const std::set<std::string>& bugs, Mark mark) {
  if (bugs.empty()) return {"none"};
  return {std::to_string(bugs.size()), mark, some_names({bugs.begin(), bugs.end()}, 4)};
}

Table upgrade_table(const Upgrade& upgrade) {
  Table table{fmt::format("What changes from {} to {}", upgrade.from, upgrade.to),
              {{"Harm"},
               {"Bugs that it fixes"},
               {"Bugs that it brings"},
               {"Bugs that it has"},
               {"Failing cases before"},
               {"Failing cases now"}}};
  for (const Balance::Row& row : upgrade.balance.rows)
    table.rows.push_back(
        {{std::string(row.harm)},
         bug_count_cell(row.fixed, Mark::good),
         bug_count_cell(row.came, row.harm == name_of(Harm::status_only) ? Mark::known : Mark::bad),
         {with_commas(row.present)},
         {with_commas(row.cases_before)},
         {with_commas(row.cases_now)}});
  return table;
}

}  // namespace

Mark mark_of(Verdict verdict) {
  if (verdict == Verdict::pass) return Mark::good;
  if (verdict == Verdict::error || fails_the_run(verdict, false)) return Mark::bad;
  return was_executed(verdict) ? Mark::known : Mark::idle;
}

Section verdict_section(const Decision& decision, const Evidence& evidence,
                        const Thresholds& thresholds) {
  Section section{"Verdict", {CellList{decision.correctness, decision.speed}}};
  for (const Upgrade& upgrade : evidence.upgrades)
    section.blocks.emplace_back(upgrade_table(upgrade));
  section.blocks.insert(section.blocks.end(),
                        {"In detail:", decision.reasons, decision_rule(thresholds)});
  if (std::ranges::any_of(evidence.runs, &RunSettings::is_of_a_workload, &RunSummary::settings))
    section.blocks.emplace_back(workload_rule(thresholds));
  return section;
}

Section map_section(const Evidence& evidence) {
  Table families{.head = evidence.head({{"Family"}}), .narrow = true};
  Table symbols{"Every symbol", evidence.head({{"Symbol"}, {"Family"}}), {}, true};
  for (const auto& [family, names] : evidence.families) {
    families.rows.push_back(map_row(evidence, {{family}}, names));
    for (const std::string& name : names)
      symbols.rows.push_back(map_row(evidence, {code_cell(name), {family}}, {&name, 1}));
  }
  return {"Map",
          {"Each cell shows the worst verdict, and how many cases have it.", families, symbols}};
}

Section findings_section(const Evidence& evidence) {
  const CellList head{{"Cases"}, {"Where"}, {"Seen"}, {"Replay"}};
  Table failures{"Failures", head};
  Table known{"Known bugs and differences", head, {}, true};
  Table of_baselines{"Failures of the baselines", head, {}, true};
  for (const Environs& column : evidence.columns)
    for (const RunSummary* run : column.runs)
      for (const Finding& finding : run->findings) {
        const bool is_grave = finding.verdict == Verdict::error ||
                              fails_the_run(finding.verdict, run->settings.strict);
        if (finding.verdict == Verdict::skipped || (column.is_baseline && !is_grave)) continue;
        Table& of_the_runs = is_grave ? failures : known;
        (column.is_baseline ? of_baselines : of_the_runs)
            .rows.push_back(finding_row(finding, *run, evidence.name_of(*run)));
      }
  Section section{"Findings", {failures, known, of_baselines}};
  if (failures.rows.empty()) section.blocks[0] = "No case fails, apart from known bugs.";
  return section;
}

Section changes_section(const Evidence& evidence) {
  const CellList head{{"Change"}, {"Of"}, {"Detail"}};
  Table regressions{"Regressions", head};
  Table others{"Other changes", head, {}, true};
  CellList warnings;
  for (const Comparison& comparison : evidence.comparisons) {
    const std::string name = evidence.name_of(comparison.now);
    if (!comparison.warnings.empty())
      warnings.push_back({fmt::format("{} against its baseline: {}.", name,
                                      fmt::join(comparison.warnings, "; "))});
    for (const Change& change : comparison.changes) {
      Mark mark =
          change.kind == Change::fix || change.kind == Change::bug_went ? Mark::good : Mark::none;
      if (change.regression || change.kind == Change::cases_lost) mark = Mark::bad;
      (mark == Mark::bad ? regressions : others)
          .rows.push_back({{change_kinds.at(change.kind).second, mark, name},
                           code_cell(some_names(change.names, 12), change.check),
                           {change.detail, Mark::none, change.example}});
    }
  }
  if (evidence.comparisons.empty()) return {};
  Section section{"Changes", {warnings, regressions, others}};
  if (regressions.rows.empty())
    section.blocks[1] = "No verdict or error ratio is worse than the baseline's.";
  return section;
}

Section bugs_section(const Evidence& evidence) {
  std::set<std::string> ids;
  for (const Environs& column : evidence.columns)
    for (const RunSummary* run : column.runs)
      for (const auto& [id, state] : run->known_bugs)
        if (state != "not-run") ids.insert(id);
  CellList head = evidence.head({{"Bug"}});
  head.push_back({"Workaround"});
  Table changed{"Present in some runs, and absent in others", head};
  Table present{"Present", head};
  Table absent{"Looked for, and absent", head, {}, true};
  for (const std::string& id : ids) {
    const CellList row = bug_row(id, evidence.known.find(id), evidence);
    const auto has = [&](Mark mark) { return std::ranges::count(row, mark, &Cell::mark) > 0; };
    Table& if_present = has(Mark::good) ? changed : present;
    (has(Mark::known) ? if_present : absent).rows.push_back(row);
  }
  if (ids.empty()) return {"Known bugs", {"No known bug was looked for."}};
  return {"Known bugs", {changed, present, absent}};
}

}  // namespace cuconform
