#include "harness/results/run_summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/results/speed_change.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

// Few digits keep the file's diffs quiet.
double rounded(double value, int digits = 3) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

Json counts_json(const Counts& counts, bool with_zeros) {
  Json json = Json::object();
  for (const Verdict verdict : all_verdicts)
    if (with_zeros || counts[verdict] > 0) json[std::string(name_of(verdict))] = counts[verdict];
  return json;
}

Json repeats_json(const Repeats& repeats) {
  const auto tally = [](Tally each) {
    return Json{{"failed", each.failed}, {"tries", each.tries}};
  };
  return {{"kind", repeats.kind()},
          {"alone", tally(repeats.alone)},
          {"fresh_process", tally(repeats.fresh)},
          {"beside_other_lanes", tally(repeats.beside_others)}};
}

Json finding_json(const Finding& finding) {
  Json json{{"family", finding.family},
            {"symbols", finding.symbols},
            {"check", text_or_null(finding.check)},
            {"verdict", name_of(finding.verdict)},
            {"bug", text_or_null(finding.bug)},
            {"unconfirmed", finding.unconfirmed},
            {"cases", finding.cases},
            {"example", text_or_null(finding.example)},
            {"message", finding.message},
            {"shared", finding.shared.conditions},
            {"passing_alike", finding.shared.passing_alike},
            {"repeats", finding.repeats ? repeats_json(*finding.repeats) : Json()}};
  if (!finding.in_flight.empty()) json["in_flight"] = finding.in_flight;
  return json;
}

Json timing_json(const Timing& timing) {
  std::vector<double> samples(timing.samples_us.size());
  std::ranges::transform(timing.samples_us, samples.begin(),
                         [](double sample) { return rounded(sample, 4); });
  const double middle = median(samples);
  Json json{{"id", timing.id}, {"median_us", rounded(middle, 4)}, {"samples_us", samples}};
  if (timing.flops > 0) json["gflops"] = rounded(timing.flops / middle / 1e3, 4);
  if (timing.bytes > 0) json["gbytes_per_second"] = rounded(timing.bytes / middle / 1e3, 4);
  if (timing.gpu.sm_mhz > 0) {
    json["sm_mhz"] = timing.gpu.sm_mhz;
    json["memory_mhz"] = timing.gpu.memory_mhz;
  }
  if (timing.gpu.busy) json["busy"] = true;
  if (timing.gpu.throttled) json["throttled"] = true;
  if (timing.gpu.power_capped) json["power_capped"] = true;
  if (timing.host.probe_us > 0) {
    json["host_probe_us"] = rounded(timing.host.probe_us);
    json["host_share"] = rounded(timing.host.share, 2);
  }
  return json;
}

Json symbol_json(const SymbolSummary& symbol) {
  Json json{{"family", symbol.family},
            {"counts", counts_json(symbol.counts, false)},
            {"worst_ratio", rounded(symbol.worst_ratio)},
            {"input_hash", symbol.input_hash}};
  if (!symbol.output_hash.empty()) {
    json["output_hash"] = symbol.output_hash;
    json["mean_ratio"] = rounded(symbol.mean_ratio);
  }
  for (const auto& [size, typical] : symbol.typical_ratios)
    json["typical_ratios"].push_back({size, typical.cases, rounded(typical.ratio)});
  if (const CaseResult& closest = symbol.closest; closest.ratio > 0)
    json["closest"] = {
        {"check", closest.check}, {"ratio", rounded(closest.ratio)}, {"limit", closest.limit}};
  return json;
}

Json case_group_json(const std::string& symbol, const CaseGroup& group) {
  Json json{{"symbol", symbol}, {"verdict", name_of(group.verdict)}};
  if (!group.bug.empty()) json["bug"] = group.bug;
  if (!group.check.empty()) json["check"] = group.check;
  if (group.nan) json["nan"] = true;
  if (group.pinned) json["pinned"] = true;
  json["cases"] = group.ids.size();
  std::vector<double> ratios(group.ratios.size());
  // A little up, so that no ratio is later found to have grown by its rounding.
  std::ranges::transform(group.ratios, ratios.begin(), [](double ratio) {
    const double nearest = rounded(std::min(ratio, 1e300), 2);
    return nearest >= ratio ? nearest : rounded(1.06 * nearest, 2);
  });
  if (!ratios.empty()) json["worst_ratio"] = std::ranges::max(ratios);
  json["ids"] = fmt::format("{:0{}x}", fmt::join(group.ids, ""), short_id_digits);
  if (!ratios.empty() && std::ranges::min(ratios) < std::ranges::max(ratios))
    json["ratios"] = ratios;
  return json;
}

Json call_result_json(const CallResult& call) {
  Json json{{"id", call.id}, {"count", call.count}};
  if (call.verdict) json["verdict"] = name_of(*call.verdict);
  for (const auto& [key, text] : {std::pair{"example", &call.example},
                                  {"check", &call.check},
                                  {"bug", &call.bug},
                                  {"input_hash", &call.input_hash},
                                  {"output_hash", &call.output_hash}})
    if (!text->empty()) json[key] = *text;
  return json;
}

// A line for each item, where the indented form would take twenty.
std::string list_in_lines(std::string_view key, const std::vector<std::string>& items) {
  if (items.empty()) return fmt::format("  \"{}\": []", key);
  return fmt::format("  \"{}\": [\n    {}\n  ]", key, fmt::join(items, ",\n    "));
}

std::string run_json(const RunSummary& summary) {
  Json symbols = Json::object();
  for (const auto& [name, symbol] : summary.symbols) symbols[name] = symbol_json(symbol);
  Json findings = Json::array();
  for (const Finding& finding : summary.findings) findings.push_back(finding_json(finding));

  const RunSettings& settings = summary.settings;
  Json run{{"format", 1},
           {"harness", settings.harness},
           {"started", settings.started},
           {"tier", settings.tier},
           {"seed", settings.seed},
           {"explores", settings.explores},
           {"selection", settings.selection},
           {"tables_hash", settings.tables_hash},
           {"input_hash", summary.input_hash},
           {"strict", settings.strict},
           {"allow_hangs", settings.allow_hangs},
           {"complete", summary.complete},
           {"planned", summary.planned},
           {"seconds", rounded(summary.seconds)},
           {"environment", Json::parse(summary.environment.json())},
           {"nodes", summary.nodes},
           {"replay_options", summary.replay_options},
           {"counts", counts_json(summary.counts, true)},
           {"known_bugs", summary.known_bugs},
           {"accepted", settings.accepted},
           {"intermittent", settings.intermittent},
           {"findings", findings},
           {"symbols", symbols},
           {"untimed", Json::object()}};
  for (const auto& [id, verdict] : summary.untimed) run["untimed"][id] = name_of(verdict);

  std::vector<std::string> groups;
  for (const auto& [symbol, of_symbol] : summary.case_groups.value_or(CaseGroups()))
    if (summary.symbols.at(symbol).counts.executed() > 0)
      for (const CaseGroup& group : of_symbol)
        groups.push_back(json_text(case_group_json(symbol, group)));
  std::vector<std::string> timings;
  timings.reserve(summary.timings.size());
  for (const auto& [id, timing] : summary.timings)
    timings.push_back(json_text(timing_json(timing)));
  std::vector lists{list_in_lines("case_groups", groups), list_in_lines("timings", timings)};
  if (const auto& workload = summary.workload) {
    run["workload"] = {{"name", workload->name},
                       {"left_out", workload->left_out},
                       {"unselected", workload->unselected}};
    std::vector<std::string> calls;
    calls.reserve(workload->calls.size());
    for (const CallResult& call : workload->calls)
      calls.push_back(json_text(call_result_json(call)));
    lists.push_back(list_in_lines("calls", calls));
  }

  const std::string text = json_text(run, 2);
  return fmt::format("{},\n{}\n}}\n", text.substr(0, text.rfind('\n')), fmt::join(lists, ",\n"));
}

}  // namespace

void RunSummary::write() const { replace_file(folder / "run.json", run_json(*this)); }

}  // namespace cuconform
