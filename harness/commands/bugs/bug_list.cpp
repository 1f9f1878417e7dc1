#include "harness/commands/bugs/bug_list.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/commands/bugs/bug_page.hpp"
#include "harness/render/document/document.hpp"
#include "harness/render/terminal.hpp"

namespace cuconform {
namespace {

std::string with_release(const std::string& text, const std::string& note,
                         std::string_view prefix) {
  return note.empty() ? text : fmt::format("{} ({}{})", text, prefix, note);
}

Json sightings_json(const std::vector<KnownBug::Sighting>& sightings) {
  Json list = Json::array();
  for (const auto& [version, gpu, cuda] : sightings)
    list.push_back({{"version", version.text()}, {"gpu", gpu}, {"cuda", text_or_null(cuda)}});
  return list;
}

Json state_json(const BugState& state) {
  return {{"state", state.name()},
          {"version", text_or_null(state.version ? state.version->text() : "")},
          {"fixed_by_an_update", state.fixed_by_an_update}};
}

Json bug_json(const SurveyedBug& surveyed) {
  const KnownBug& bug = *surveyed.entry;
  Json states = Json::array();
  std::ranges::transform(surveyed.states, std::back_inserter(states), state_json);
  Json affected = Json::array();
  for (const auto& [from, fixed, cuda] : bug.affected)
    affected.push_back({{"from", text_or_null(from == Version() ? "" : from.text())},
                        {"fixed", text_or_null(fixed ? fixed->text() : "")},
                        {"cuda", text_or_null(cuda)}});
  Json pinned = Json::array();
  for (const CaseId& id : bug.pinned) pinned.push_back(id.text());
  Json json{{"id", bug.id},
            {"state", states.empty() ? Json() : states[0]["state"]},
            {"states", states},
            {"symptom", bug.title},
            {"harm", name_of(bug.harm)},
            {"library", bug.library->name},
            {"version", states.empty() ? Json() : states[0]["version"]},
            {"symbols", bug.symbols()},
            {"functions", surveyed.functions},
            {"workaround", text_or_null(bug.workaround)},
            {"sources", bug.sources},
            {"reproducer", text_or_null(bug.reproducer)},
            {"hangs", bug.hangs},
            {"intermittent", bug.intermittent},
            {"architectures", bug.architecture_names()},
            {"affected", affected},
            {"seen", sightings_json(bug.seen)},
            {"absent", sightings_json(bug.absent)},
            {"pinned", pinned}};
  if (const auto& met = surveyed.met) {
    json["needs_certain_values"] = met->needs_certain_values;
    for (const WorkloadCall& call : met->calls)
      json["calls"].push_back({{"id", call.id.text()}, {"count", call.count}});
  }
  return json;
}

std::string state_text(const BugState& state) {
  return fmt::format("{}{}", state.name(), state.fixed_by_an_update ? " before an update" : "");
}

std::string bug_text(const SurveyedBug& surveyed, const std::vector<SurveyedToolkit>& toolkits) {
  const KnownBug& bug = *surveyed.entry;
  std::string text = bug.id + '\n' + field_line("symptom", bug.title);
  for (std::size_t i = 0; i < toolkits.size(); ++i)
    text += field_line("toolkit", toolkits[i].name + ": " + state_text(surveyed.states[i]));
  text += field_line("symbols", fmt::format("{}", fmt::join(compact_names(bug.symbols()), " ")));
  text += field_line("called by", fmt::format("{}", fmt::join(surveyed.functions, " ")));
  for (const auto& [name, value] : facts_of(bug)) text += field_line(name, value);
  if (surveyed.met)
    for (const WorkloadCall& call : surveyed.met->calls)
      text += field_line("your call",
                         fmt::format("{}, {}", call.id.text(), counted(call.count, "time")));
  if (!bug.pinned.empty()) text += field_line("example", bug.pinned.front().text());
  const bool generated = bug.reproducer.empty() && !bug.pinned.empty();
  return text + field_line("reproducer",
                           generated ? fmt::format("{} repro {} --out DIR", program_name(), bug.id)
                                     : bug.reproducer);
}

// For each product, as in "NAME 12.8.3 to 12.8.5".
std::string library_versions_text(const SurveyedToolkit& toolkit) {
  std::vector<std::string> libraries;
  for (const auto& [library, first] : toolkit.updates.front()) {
    if (std::ranges::count(tested_products(), library) == 0) continue;
    const auto& newest = toolkit.updates.back();
    const Version last = newest.contains(library) ? newest.at(library) : first;
    libraries.push_back(fmt::format("{} {}{}", library->name, first.text(),
                                    first == last ? "" : " to " + last.text()));
  }
  return fmt::format("{}", fmt::join(libraries, ", "));
}

std::string toolkit_counts(const BugSurvey& survey) {
  std::string text;
  for (std::size_t i = 0; i < survey.toolkits.size(); ++i) {
    const auto count = [&](BugState::Kind kind) {
      return std::ranges::count(survey.bugs, kind,
                                [&](const SurveyedBug& bug) { return bug.states[i].kind; });
    };
    text += fmt::format("{} ({}): {} expected, {} possible, {} not expected.\n",
                        survey.toolkits[i].name, library_versions_text(survey.toolkits[i]),
                        count(BugState::expected), count(BugState::possible),
                        count(BugState::not_expected));
  }
  return text;
}

std::string workload_advice(const BugSurvey& survey) {
  if (!survey.workload) return "";
  const Workload& workload = *survey.workload;
  std::string text =
      survey.bugs.empty()
          ? ""
          : "A call can meet a bug's triggers and still be right; `run --workload` tries it.\n";
  if (workload.left_out > 0)
    text += fmt::format("Nothing is known about {} that the workload file leaves out.\n",
                        counted(workload.left_out, "call"));
  return text;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> facts_of(const KnownBug& bug) {
  std::vector<std::pair<std::string, std::string>> facts;
  const auto library = bug.library->name;
  facts.emplace_back("harm", name_of(bug.harm));
  if (!bug.architectures.empty())
    facts.emplace_back("GPUs", fmt::format("{}", fmt::join(bug.architecture_names(), ", ")));
  for (const auto& [name, sightings] : {std::pair{"seen", &bug.seen}, {"absent", &bug.absent}})
    for (const auto& [version, gpu, cuda] : *sightings)
      facts.emplace_back(
          name, with_release(fmt::format("{} {}", library, version.text()), cuda, "CUDA ") +
                    " on " + gpu);
  for (const auto& [from, fixed, cuda] : bug.affected)
    facts.emplace_back(
        "affected",
        with_release(fmt::format("{}{}{}", library, from == Version() ? "" : " from " + from.text(),
                                 fixed ? " before " + fixed->text() : ""),
                     cuda, "CUDA: "));
  if (std::ranges::none_of(bug.affected,
                           [](const KnownBug::Span& span) { return span.fixed.has_value(); })) {
    const KnownBug::Sighting* gone = bug.first_absence();
    facts.emplace_back("fix", gone ? with_release(fmt::format("it no longer shows in {} {}",
                                                              library, gone->version.text()),
                                                  gone->cuda, "CUDA ")
                                   : "none is known");
  }
  if (bug.hangs) facts.emplace_back("caution", "it can hang the GPU; its cases need --allow-hangs");
  if (!bug.workaround.empty()) facts.emplace_back("workaround", bug.workaround);
  for (const std::string& source : bug.sources) facts.emplace_back("source", source);
  if (bug.sources.empty())
    facts.emplace_back("source", "found with cuconform; no public report is recorded");
  return facts;
}

std::string bug_lines(const BugSurvey& survey) {
  const std::string on_workload = workload_advice(survey);
  if (survey.bugs.empty()) return "No known bug matches.\n" + on_workload;
  Table table{.head = cells({"bug", "harm"})};
  for (const SurveyedToolkit& toolkit : survey.toolkits) table.head.push_back({toolkit.name});
  if (survey.workload) table.head.push_back({"your calls"});
  table.head.push_back({"what goes wrong"});
  for (const SurveyedBug& bug : survey.bugs) {
    CellList& row =
        table.rows.emplace_back(cells({bug.entry->id, std::string(name_of(bug.entry->harm))}));
    for (const BugState& state : bug.states) row.push_back({state_text(state)});
    if (bug.met)
      row.push_back({with_commas(bug.met->count) +
                     (bug.met->needs_certain_values ? ", on some values" : "")});
    row.push_back({bug.title()});
  }
  const char* advice =
      survey.toolkits.empty()
          ? "With --toolkit and a path or a release, this list says which bugs to expect there."
          : "A bug is possible if it was seen in another version, and nobody has tried this one.";
  return fmt::format("{}\n{}{}\n{}To see a bug in full: {} bugs ID{}\n", terminal_table(table),
                     toolkit_counts(survey), advice, on_workload, program_name(),
                     survey.workload ? " --workload FILE" : "");
}

std::string bugs_in_full(const BugSurvey& survey) {
  std::string text;
  for (const SurveyedBug& bug : survey.bugs)
    text += (text.empty() ? "" : "\n") + bug_text(bug, survey.toolkits);
  return text.empty() ? bug_lines(survey) : text;
}

std::string bugs_json(const BugSurvey& survey) {
  Json toolkits = Json::array();
  for (const SurveyedToolkit& each : survey.toolkits)
    toolkits.push_back(
        {{"root", text_or_null(each.root)}, {"release", text_or_null(each.release)}});
  Json bugs = Json::array();
  std::ranges::transform(survey.bugs, std::back_inserter(bugs), bug_json);
  const Json first = toolkits.empty() ? Json() : toolkits[0];
  return json_text({{"toolkit", first}, {"toolkits", toolkits}, {"bugs", bugs}}, 2) + '\n';
}

}  // namespace cuconform
