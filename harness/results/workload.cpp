#include "harness/results/workload.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "harness/model/cases/sharper_input.hpp"
#include "harness/model/stable_sort.hpp"
#include "harness/model/text/names.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

// With room for comments below the limit of a JSON file.
constexpr std::size_t most_bytes_of_calls = 4'000'000;
// So that no sum of a file's counts overflows.
constexpr Index largest_count = 10'000'000'000'000;

CaseId without_data(CaseId id) {
  id.set_data("");
  return id;
}

std::vector<WorkloadCall> distinct_by_frequency(const std::vector<WorkloadCall>& calls) {
  std::vector<WorkloadCall> distinct;
  std::unordered_map<std::string, std::size_t> positions;
  for (const WorkloadCall& call : calls) {
    CaseId id = without_data(call.id);
    const auto [position, is_new] = positions.try_emplace(id.text(), distinct.size());
    if (is_new) distinct.push_back({std::move(id), 0});
    distinct[position->second].count += call.count;
  }
  sort_stably(distinct, std::greater(), &WorkloadCall::count);
  return distinct;
}

std::string row_of_call(const WorkloadCall& call) {
  const Symbol& symbol = call.id.symbol();
  std::string row =
      fmt::format(R"(    {{ "count": {}, "symbols": "{}")", call.count, symbol.name());
  for (const Axis* axis : symbol.axes) {
    if (call.id.value(*axis) == axis->default_value) continue;
    const std::string value = axis->text(call.id.value(*axis));
    const bool is_bare = axis->choices.empty();
    row += fmt::format(R"(, "{}": {})", axis->name, is_bare ? value : '"' + value + '"');
  }
  return row + " }";
}

Index count_in(const JsonNode& node, Index least) {
  const Index count = node.integer();
  if (count < least || count > largest_count)
    node.fail(fmt::format("expected a whole number from {} to {}", least, largest_count));
  return count;
}

std::string single_value(const JsonNode& node) {
  const auto items = node.items();
  if (items.size() != 1 || items[0].is_object())
    node.fail("a call has one value here; write a line for each call");
  return items[0].text();
}

WorkloadCall call_in_row(const JsonNode& row) {
  const std::string symbol = single_value(row.at("symbols"));
  Index count = 1;
  std::vector<std::string> axes;
  for (const auto& [key, value] : row.members()) {
    if (same_name(key, "count"))
      count = count_in(value, 1);
    else if (same_name(key, "data"))
      value.fail("a workload holds no data");
    else if (!same_name(key, "symbols"))
      for (const std::string_view name : split(key, ','))
        axes.push_back(fmt::format("{}={}", name, single_value(value)));
  }
  const std::string text = fmt::format("{}/{}", symbol, fmt::join(axes, ","));
  return {row.here([&] { return CaseId::parse(text); }), count};
}

}  // namespace

Workload Workload::read(const std::filesystem::path& file) {
  const JsonNode root = JsonNode::read(file);
  root.require_format(1);
  if (!root.find("calls"))
    root.fail(
        "it has no \"calls\", so it is not a workload. `audit --workload FILE` writes one, and "
        "--table takes other tables");
  root.allow_keys({"format", "left_out", "calls"});
  std::vector<WorkloadCall> calls;
  for (const JsonNode& row : root.items_at("calls"))
    if (!row.members().empty()) calls.push_back(call_in_row(row));
  const auto left_out = root.find("left_out");
  return {distinct_by_frequency(calls), left_out ? count_in(*left_out, 0) : 0};
}

void write_workload(const std::filesystem::path& file, const std::vector<WorkloadCall>& calls,
                    Index left_out) {
  std::vector<std::string> rows;
  std::size_t bytes = 0;
  for (const WorkloadCall& call : distinct_by_frequency(calls)) {
    std::string row = row_of_call(call);
    bytes += row.size() + 2;
    if (bytes <= most_bytes_of_calls)
      rows.push_back(std::move(row));
    else
      left_out += call.count;
  }
  std::error_code reported_by_the_write;
  create_directories(file.parent_path(), reported_by_the_write);
  replace_file(
      file,
      fmt::format(
          R"(// A program's distinct library calls, and how often it made each. It holds none of the program's data.
{{
  "format": 1,
  "left_out": {},
  "calls": [
{}
  ]
}}
)",
          left_out, fmt::join(rows, ",\n")));
}

std::vector<CaseId> cases_for_call(const CaseId& id) {
  const CaseId own = without_data(id);
  std::vector<CaseId> cases = on_sharper_inputs(own);
  cases.insert(cases.begin(), own);
  return cases;
}

std::vector<MetBug> bugs_met_by(const std::vector<WorkloadCall>& calls, const KnownBugs& known) {
  std::vector<MetBug> met;
  for (const KnownBug& bug : known.bugs) {
    if (bug.needs_an_illegal_argument()) continue;
    MetBug found{&bug};
    for (const WorkloadCall& call : calls) {
      bool is_met = false;
      for (const Trigger& trigger : bug.triggers) {
        if (!trigger.covers_on_some_input(call.id)) continue;
        is_met = true;
        found.needs_certain_values &= trigger.asks_about_the_input() || !trigger.covers(call.id);
      }
      if (!is_met) continue;
      found.calls.push_back(call);
      found.count += call.count;
    }
    found.needs_certain_values |= bug.harm == Harm::wrong_on_special_input;
    if (!found.calls.empty()) met.push_back(std::move(found));
  }
  return met;
}

}  // namespace cuconform
