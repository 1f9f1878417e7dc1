#include "harness/commands/check/answer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/render/document/document.hpp"
#include "harness/render/terminal.hpp"
#include "harness/triage/known_bugs.hpp"

namespace cuconform {
namespace {

Json null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of_routine(const RoutineAnswer& routine) {
  constexpr std::array results{"right", "wrong", "invalid-input", "skipped", "unavailable"};
  Json bug;
  if (const auto& known = routine.known_bug)
    bug = {{"id", known->id}, {"title", known->title}, {"workaround", known->workaround}};
  return {{"symbol", routine.symbol},
          {"type", routine.type},
          {"axes", routine.axes},
          {"toolkit", null_if_empty(routine.toolkit)},
          {"result", results.at(static_cast<std::size_t>(routine.result))},
          {"check", null_if_empty(routine.check)},
          {"known_bug", bug},
          {"detail", routine.detail}};
}

}  // namespace

RoutineAnswer::Bug::Bug(const KnownBug& entry)
    : id(entry.id), title(entry.title), workaround(entry.workaround) {}

std::string answers_as_text(const std::vector<RoutineAnswer>& routines) {
  Table table;
  std::string bugs;
  std::set<std::string> named;
  for (const RoutineAnswer& routine : routines) {
    table.rows.push_back(cells({routine.symbol, routine.type, routine.axes, routine.in_words}));
    if (const auto& bug = routine.known_bug; bug && named.insert(bug->id).second)
      bugs += fmt::format(
          "\n{}: {}\n{}", bug->id, bug->title,
          field_line("workaround", bug->workaround.empty() ? "None is known." : bug->workaround));
  }
  std::string text = terminal_table(table) + bugs;
  if (!text.empty()) text.pop_back();
  return text;
}

std::string answer_as_json(const CheckAnswer& answer) {
  Json routines = Json::array();
  for (const RoutineAnswer& routine : answer.routines) routines.push_back(json_of_routine(routine));
  const Json document{{"status", static_cast<int>(answer.status)},
                      {"run", answer.runs},
                      {"routines", routines},
                      {"warnings", answer.warnings},
                      {"notes", answer.notes},
                      {"error", null_if_empty(answer.error)}};
  // A file's name need not be UTF-8.
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cuconform
