// The lists of a workload's calls, for the terminal, the report and JSON.
#include "harness/render/workload_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/model/stable_sort.hpp"
#include "harness/render/terminal.hpp"

namespace cuconform {
namespace {

// The calls that are wrong for one reason.
struct WrongCalls {
  std::string bug;  // empty for a failure that no known bug explains
  const KnownBug* entry = nullptr;
  CallResults calls;

  std::string heading() const {
    return fmt::format("{} makes {} wrong",
                       bug.empty() ? "A fault that is no known bug" : "The known bug " + bug,
                       counted(count_of(calls), "call"));
  }
};

// What is new comes first, and then what is frequent.
std::vector<WrongCalls> wrong_calls_by_cause(const RunSummary& run,
                                             const std::vector<KnownBug>& bugs) {
  std::vector<WrongCalls> causes;
  for (const CallResult* call : run.its_workload().those(CallResult::wrong)) {
    auto cause = std::ranges::find(causes, call->bug, &WrongCalls::bug);
    if (cause == causes.end()) {
      const auto entry = std::ranges::find(bugs, call->bug, &KnownBug::id);
      cause = causes.insert(cause, {call->bug, entry == bugs.end() ? nullptr : &*entry});
    }
    cause->calls.push_back(call);
  }
  sort_stably(causes, std::less(), [](const WrongCalls& each) {
    return std::pair(!each.bug.empty(), -count_of(each.calls));
  });
  return causes;
}

std::string state_in_baseline(const CallResult& call, const WorkloadChange& change) {
  const CallResult* before = change.in_the_baseline(call);
  return std::string(call_state_names.at(before ? before->state() : CallResult::not_run));
}

// The count comes first and the id last, since a terminal has room only for one long column.
template <class Cells>
Table table_of_calls(std::string caption, CellList head, const CallResults& calls,
                     const Cells& cells_of) {
  head.insert(head.begin(), {"Count"});
  head.push_back({"Call"});
  Table table{std::move(caption), std::move(head)};
  for (const CallResult* call : calls) {
    CellList& row = table.rows.emplace_back(cells_of(*call));
    row.insert(row.begin(), {with_commas(call->count)});
    row.push_back(code_cell(call->id));
  }
  return table;
}

Table wrong_calls_table(const WrongCalls& cause, const WorkloadChange* change) {
  CellList head{{"Failed check"}};
  if (change) head.push_back({"Baseline"});
  return table_of_calls("", head, cause.calls, [&](const CallResult& call) {
    CellList row{{call.check, Mark::bad}};
    if (change) row.push_back({state_in_baseline(call, *change)});
    return row;
  });
}

Table not_run_table(const WorkloadResults& workload) {
  return table_of_calls("Calls that did not run", {{"Verdict"}},
                        workload.those(CallResult::not_run), [](const CallResult& call) {
                          return CellList{{std::string(call.verdict_name()), Mark::idle, call.bug}};
                        });
}

Table bits_table(const WorkloadChange& change) {
  return table_of_calls("Calls whose bits change", {}, change.other_bits,
                        [](const CallResult&) { return CellList(); });
}

Table times_table(const WorkloadChange& change) {
  Table table{"Calls by their effect on the total time",
              cells({"Count", "Before", "Now", "Effect", "Verdict", "Call"})};
  for (const WorkloadChange::Time& time : change.times) {
    const auto count = static_cast<double>(time.call->count);
    table.rows.push_back(
        {{with_commas(time.call->count)},
         {duration_text(count * time.change.base_us)},
         {duration_text(count * time.change.new_us)},
         {fmt::format("{:+.1f}%", 100 * time.added_us() / change.base_us)},
         {std::string(time.change.name()), Mark::none, std::string(time.change.doubt)},
         code_cell(time.call->id)});
  }
  return table;
}

std::vector<Table> further_tables(const RunSummary& run, const WorkloadChange* change, bool all) {
  if (!change) return {not_run_table(run.its_workload())};
  return {not_run_table(run.its_workload()), all ? bits_table(*change) : Table(),
          times_table(*change)};
}

std::string first_rows_as_text(Table table, std::size_t most) {
  const std::size_t rows = table.rows.size();
  if (rows <= most) return terminal_table(table);
  table.rows.resize(most);
  return fmt::format("{}  and {} more\n", terminal_table(table), rows - most);
}

std::string acceptance_of(const WrongCalls& cause, const RunSummary& run) {
  const auto accepted = run.settings.accepted.find(cause.bug);
  return accepted == run.settings.accepted.end() ? "" : accepted->second;
}

Json call_json(const CallResult& call, const WorkloadChange* change,
               const std::set<const CallResult*>& same_bits,
               const std::set<const CallResult*>& other_bits) {
  Json bits;
  if (same_bits.contains(&call)) bits = "same";
  if (other_bits.contains(&call)) bits = "changed";
  return {{"id", call.id},
          {"count", call.count},
          {"state", call_state_names.at(call.state())},
          {"base_state", text_or_null(change ? state_in_baseline(call, *change) : "")},
          {"verdict", call.verdict_name()},
          {"check", text_or_null(call.check)},
          {"bug", text_or_null(call.bug)},
          {"example", text_or_null(call.example)},
          {"bits", bits}};
}

Json total_time_json(const WorkloadChange& change) {
  Json calls = Json::array();
  for (const WorkloadChange::Time& time : change.times)
    calls.push_back({{"id", time.call->id}, {"added_us", time.added_us()}});
  return {{"verdict", SpeedChange{change.speed}.name()},
          {"timed", change.timed},
          {"base_us", change.base_us},
          {"new_us", change.new_us},
          {"ratio", change.new_us / change.base_us},
          {"calls", calls}};
}

}  // namespace

std::string workload_lines(const RunSummary& run, const WorkloadChange* change) {
  Table lines{"Workload " + run.its_workload().name};
  for (const Cell& sentence : workload_sentences(run, change)) lines.rows.push_back({sentence});
  return terminal_table(lines);
}

std::string workload_text(const RunSummary& run, const WorkloadChange* change,
                          const std::vector<KnownBug>& bugs, bool all) {
  const std::size_t most = all ? SIZE_MAX : 3;
  std::string text = workload_lines(run, change);
  const std::vector<WrongCalls> causes = wrong_calls_by_cause(run, bugs);
  const std::size_t shown = std::min<std::size_t>(causes.size(), all ? SIZE_MAX : 1);
  for (const WrongCalls& cause : std::span(causes).first(shown)) {
    text += '\n' + cause.heading() + '\n';
    if (cause.entry)
      text += field_line("symptom", cause.entry->title) +
              field_line("workaround", cause.entry->workaround);
    text += field_line("accepted", acceptance_of(cause, run)) +
            field_line("replay", run.replay_command(program_name(), {cause.calls[0]->example})) +
            first_rows_as_text(wrong_calls_table(cause, change), most);
  }
  std::vector<std::string> others;
  for (const WrongCalls& cause : std::span(causes).subspan(shown)) others.push_back(cause.bug);
  if (!others.empty())
    text += fmt::format("Other calls are wrong because of {}.\n", some_names(others, 6));
  for (const Table& table : further_tables(run, change, all))
    text += first_rows_as_text(table, most);
  return text;
}

std::vector<Block> workload_blocks(const RunSummary& run, const WorkloadChange* change,
                                   const std::vector<KnownBug>& bugs) {
  constexpr std::ptrdiff_t most_rows_in_the_open = 10;
  std::vector<Block> blocks{workload_sentences(run, change)};
  const auto add = [&](Table table) {
    Table rest{"The other calls", table.head, {}, true};
    if (std::ssize(table.rows) > most_rows_in_the_open) {
      rest.rows.assign(table.rows.begin() + most_rows_in_the_open, table.rows.end());
      table.rows.resize(most_rows_in_the_open);
    }
    blocks.insert(blocks.end(), {std::move(table), std::move(rest)});
  };
  for (const WrongCalls& cause : wrong_calls_by_cause(run, bugs)) {
    Table calls = wrong_calls_table(cause, change);
    calls.caption = cause.heading();
    add(std::move(calls));
    CellList advice;
    if (cause.entry) advice.push_back({"Symptom: " + cause.entry->title});
    if (cause.entry && !cause.entry->workaround.empty())
      advice.push_back({"Workaround: " + cause.entry->workaround});
    if (const std::string reason = acceptance_of(cause, run); !reason.empty())
      advice.push_back({"Accepted: " + reason});
    advice.push_back(code_cell(run.replay_command("cuconform", {cause.calls[0]->example})));
    blocks.emplace_back(std::move(advice));
  }
  std::ranges::for_each(further_tables(run, change, true), add);
  return blocks;
}

Json workload_json(const RunSummary& run, const WorkloadChange* change,
                   const std::vector<KnownBug>& bugs) {
  const WorkloadResults& workload = run.its_workload();
  Json causes = Json::array();
  for (const WrongCalls& cause : wrong_calls_by_cause(run, bugs))
    causes.push_back({{"bug", text_or_null(cause.bug)},
                      {"workaround", text_or_null(cause.entry ? cause.entry->workaround : "")},
                      {"count", count_of(cause.calls)}});
  std::set<const CallResult*> same_bits;
  std::set<const CallResult*> other_bits;
  if (change) {
    same_bits.insert(change->same_bits.begin(), change->same_bits.end());
    other_bits.insert(change->other_bits.begin(), change->other_bits.end());
  }
  Json calls = Json::array();
  for (const CallResult& call : workload.calls)
    calls.push_back(call_json(call, change, same_bits, other_bits));
  return {{"name", workload.name},
          {"count", workload.all_calls()},
          {"right", count_of(workload.those(CallResult::right))},
          {"wrong", count_of(workload.those(CallResult::wrong))},
          {"not_run", count_of(workload.those(CallResult::not_run))},
          {"unselected", workload.unselected},
          {"left_out", workload.left_out},
          {"causes", causes},
          {"bits_changed", change ? Json(count_of(change->other_bits)) : Json()},
          {"bits_same", change ? Json(count_of(change->same_bits)) : Json()},
          {"time", change && !change->times.empty() ? total_time_json(*change) : Json()},
          {"calls", calls}};
}

}  // namespace cuconform
