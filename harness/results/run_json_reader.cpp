// A summary from run.json, of any release.
#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "harness/model/environment.hpp"
#include "harness/model/text/shell.hpp"
#include "harness/platform/toolkit/mapped_file.hpp"
#include "harness/results/run_summary.hpp"

namespace cuconform {
namespace {

// The order of the keys plays no part, and a sorted object is faster to build.
using StoredJson = nlohmann::json;

constexpr Index newest_run_format = 1;
constexpr std::uintmax_t largest_run_json = 64 << 20;
constexpr std::size_t most_samples = 1000;

// Null if the key is missing.
const StoredJson& field(const StoredJson& in, const char* key) {
  static const StoredJson none;
  const auto& members = in.get_ref<const StoredJson::object_t&>();
  const auto found = members.find(key);
  return found == members.end() ? none : found->second;
}

const StoredJson& required(const StoredJson& in, const char* key) {
  const StoredJson& value = field(in, key);
  if (value.is_null()) throw UsageError(fmt::format("'{}' is missing", key));
  return value;
}

template <class Value>
Value value_at(const StoredJson& in, const char* key) {
  const StoredJson& value = field(in, key);
  return value.is_null() ? Value() : value.get<Value>();
}

std::string string_at(const StoredJson& in, const char* key) {
  return value_at<std::string>(in, key);
}

const StoredJson::array_t& list_in(const StoredJson& value) {
  static const StoredJson::array_t none;
  return value.is_null() ? none : value.get_ref<const StoredJson::array_t&>();
}

using Strings = std::vector<std::string>;

Counts saved_counts(const StoredJson& json) {
  Counts counts;
  for (const auto& [name, count] : json.get_ref<const StoredJson::object_t&>())
    counts[verdict_named(name)] = count;
  return counts;
}

SymbolSummary saved_symbol(const std::string& name, const StoredJson& json) {
  SymbolSummary symbol{.family = string_at(json, "family"),
                       .counts = saved_counts(required(json, "counts")),
                       .input_hash = string_at(json, "input_hash"),
                       .output_hash = string_at(json, "output_hash"),
                       .worst_ratio = value_at<double>(json, "worst_ratio"),
                       .mean_ratio = value_at<double>(json, "mean_ratio")};
  if (symbol.family.empty()) symbol.family = name;
  using BySize = std::vector<std::tuple<Index, Index, double>>;
  for (const auto& [size, cases, ratio] : value_at<BySize>(json, "typical_ratios"))
    symbol.typical_ratios[size] = {cases, ratio};
  if (const StoredJson& closest = field(json, "closest"); !closest.is_null())
    symbol.closest = {.check = string_at(closest, "check"),
                      .ratio = required(closest, "ratio"),
                      .limit = required(closest, "limit")};
  return symbol;
}

Finding saved_finding(const StoredJson& json) {
  Finding finding{
      .family = string_at(json, "family"),
      .verdict = verdict_named(required(json, "verdict").get<std::string>()),
      .check = string_at(json, "check"),
      .bug = string_at(json, "bug"),
      .unconfirmed = value_at<bool>(json, "unconfirmed"),
      .symbols = required(json, "symbols").get<std::set<std::string>>(),
      .cases = value_at<Index>(json, "cases"),
      .example = string_at(json, "example"),
      .message = string_at(json, "message"),
      .in_flight = value_at<Strings>(json, "in_flight"),
      .shared = {value_at<Strings>(json, "shared"), value_at<Index>(json, "passing_alike")}};
  if (const StoredJson& repeats = field(json, "repeats"); !repeats.is_null()) {
    const auto tally = [&](const char* way) {
      const StoredJson& counts = required(repeats, way);
      return Tally{required(counts, "failed"), required(counts, "tries")};
    };
    finding.repeats = {tally("alone"), tally("fresh_process"), tally("beside_other_lanes")};
  }
  return finding;
}

CaseGroup saved_case_group(const StoredJson& json) {
  CaseGroup group{verdict_named(required(json, "verdict").get<std::string>()),
                  string_at(json, "bug"), string_at(json, "check"), value_at<bool>(json, "nan"),
                  value_at<bool>(json, "pinned")};
  const auto& ids = required(json, "ids").get_ref<const std::string&>();
  group.ids.resize(ids.size() / short_id_digits);
  bool is_whole = value_at<std::uint64_t>(json, "cases") * short_id_digits == ids.size();
  for (const char* next = ids.data(); std::uint64_t& id : group.ids) {
    const char* first = std::exchange(next, next + short_id_digits);
    is_whole &= std::from_chars(first, next, id, 16).ptr == next;
  }
  group.ratios = value_at<std::vector<double>>(json, "ratios");
  if (const StoredJson& worst = field(json, "worst_ratio");
      group.ratios.empty() && !worst.is_null())
    group.ratios.assign(group.ids.size(), worst.get<double>());
  if (!is_whole || !std::ranges::is_sorted(group.ids) ||
      (!group.ratios.empty() && group.ratios.size() != group.ids.size()))
    throw UsageError("one of its case_groups is damaged");
  return group;
}

// An older run has no list, but it tried its findings again.
std::set<std::string> saved_intermittent(const StoredJson& json,
                                         const std::vector<Finding>& findings) {
  if (const StoredJson& listed = field(json, "intermittent"); !listed.is_null()) return listed;
  std::set<std::string> bugs;
  for (const Finding& finding : findings)
    if (finding.verdict == Verdict::known && finding.repeats && finding.repeats->kind() != "always")
      bugs.insert(finding.bug);
  return bugs;
}

// Undoes shell_word.
std::string toolkit_in(std::string_view options) {
  const std::string_view option = "--toolkit ";
  if (!options.starts_with(option)) return "";
  std::string path;
  bool quoted = false;
  for (std::size_t i = option.size(); i < options.size() && (quoted || options[i] != ' '); ++i) {
    if (options[i] == '\'')
      quoted = !quoted;
    else if (!quoted && options[i] == '\\')
      path += options.substr(++i, 1);
    else
      path += options[i];
  }
  return path;
}

Timing saved_timing(const StoredJson& json) {
  const double median_us = required(json, "median_us");
  Timing timing{
      .id = required(json, "id"),
      .samples_us = value_at<std::vector<double>>(json, "samples_us"),
      .gpu = {value_at<Index>(json, "sm_mhz"), value_at<Index>(json, "memory_mhz"),
              value_at<bool>(json, "busy"), value_at<bool>(json, "throttled"),
              value_at<bool>(json, "power_capped")},
      .flops = value_at<double>(json, "gflops") * median_us * 1e3,
      .bytes = value_at<double>(json, "gbytes_per_second") * median_us * 1e3,
      .host = {value_at<double>(json, "host_probe_us"), value_at<double>(json, "host_share")}};
  if (timing.samples_us.empty()) timing.samples_us.push_back(median_us);
  if (timing.samples_us.size() > most_samples)
    throw UsageError(
        fmt::format("{} has more samples than the limit of {}", timing.id, most_samples));
  if (std::ranges::min(timing.samples_us) <= 0)
    throw UsageError(timing.id + " has a time that is not positive");
  return timing;
}

WorkloadResults saved_workload(const StoredJson& json, const StoredJson& calls) {
  WorkloadResults workload{string_at(json, "name"), value_at<Index>(json, "left_out"),
                           value_at<Index>(json, "unselected")};
  for (const StoredJson& call : list_in(calls)) {
    const std::string verdict = string_at(call, "verdict");
    workload.calls.push_back(
        {required(call, "id"), required(call, "count"),
         verdict.empty() ? std::nullopt : std::optional(verdict_named(verdict)),
         string_at(call, "example"), string_at(call, "check"), string_at(call, "bug"),
         string_at(call, "input_hash"), string_at(call, "output_hash")});
    if (workload.calls.back().count < 1)
      throw UsageError("a call has a count that is not positive");
  }
  return workload;
}

RunSettings saved_settings(const StoredJson& json, const std::filesystem::path& folder) {
  return {.toolkit = toolkit_in(string_at(json, "replay_options")),
          .strict = value_at<bool>(json, "strict"),
          .allow_hangs = value_at<bool>(json, "allow_hangs"),
          .harness = string_at(json, "harness"),
          .started = field(json, "started").is_null() ? folder.filename().string()
                                                      : string_at(json, "started"),
          .tier = required(json, "tier"),
          .seed = value_at<Index>(json, "seed"),
          .selection = value_at<Strings>(json, "selection"),
          .tables_hash = string_at(json, "tables_hash"),
          .accepted = value_at<std::map<std::string, std::string>>(json, "accepted"),
          .explores = value_at<bool>(json, "explores")};
}

// An older run has none.
std::string saved_replay_options(const StoredJson& json, const Environment& environment) {
  if (std::string options = string_at(json, "replay_options"); !options.empty()) return options;
  if (environment.control()) return "--toolkit host";
  return fmt::format("--toolkit \"$(scripts/fetch-toolkit {})\"",
                     shell_word(environment.toolkit()));
}

RunSummary saved_run(const StoredJson& json, const std::filesystem::path& folder) {
  if (const Index format = required(json, "format"); format > newest_run_format)
    throw UsageError(fmt::format("it has format {}; use a newer release", format));
  const Environment environment(required(json, "environment").dump());
  RunSummary run{.folder = folder,
                 .settings = saved_settings(json, folder),
                 .environment = environment,
                 .replay_options = saved_replay_options(json, environment),
                 .complete = required(json, "complete"),
                 .seconds = value_at<double>(json, "seconds"),
                 .nodes = value_at<std::map<std::string, Strings>>(json, "nodes"),
                 .counts = saved_counts(required(json, "counts")),
                 .input_hash = string_at(json, "input_hash"),
                 .known_bugs = value_at<std::map<std::string, std::string>>(json, "known_bugs")};
  run.planned = std::max(value_at<Index>(json, "planned"), run.counts.total());
  for (const auto& [name, symbol] :
       required(json, "symbols").get_ref<const StoredJson::object_t&>())
    run.symbols.emplace_hint(run.symbols.end(), name, saved_symbol(name, symbol));
  for (const StoredJson& finding : list_in(required(json, "findings")))
    run.findings.push_back(saved_finding(finding));
  run.settings.intermittent = saved_intermittent(json, run.findings);
  if (const StoredJson& groups = field(json, "case_groups"); !groups.is_null()) {
    CaseGroups& by_symbol = run.case_groups.emplace();
    for (const StoredJson& group : list_in(groups))
      by_symbol[required(group, "symbol")].push_back(saved_case_group(group));
  }
  for (const StoredJson& each : list_in(field(json, "timings"))) {
    Timing timing = saved_timing(each);
    run.timings.emplace(std::string(timing.id), std::move(timing));
  }
  for (const auto& [id, verdict] : value_at<std::map<std::string, std::string>>(json, "untimed"))
    run.untimed[id] = verdict_named(verdict);
  if (const StoredJson& workload = field(json, "workload"); !workload.is_null())
    run.workload = saved_workload(workload, required(json, "calls"));
  return run;
}

// They are most of the file and of its parsing, and the writer gives their list lines of its own.
std::string without_case_groups(std::string_view text) {
  constexpr std::string_view opening = "\n  \"case_groups\": [\n";
  const std::size_t start = text.find(opening);
  const std::size_t end = text.find("\n  ],", start);
  if (end == std::string_view::npos) return std::string(text);
  return fmt::format("{}{}", text.substr(0, start), text.substr(text.find(',', end) + 1));
}

}  // namespace

RunSummary RunSummary::read(const std::filesystem::path& folder, Detail detail) {
  const bool is_file = folder.filename() == "run.json";
  const auto file = is_file ? absolute(folder) : folder / "run.json";
  try {
    if (!is_regular_file(file)) throw UsageError("there is no such file");
    if (file_size(file) > largest_run_json)
      throw UsageError("it is larger than the limit of 64 MiB");
    const MappedFile text(file);
    return saved_run(detail == Detail::whole ? StoredJson::parse(text.bytes())
                                             : StoredJson::parse(without_case_groups(text.bytes())),
                     file.parent_path());
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{} is not a run that can be read: run.json: {}", folder.string(),
                                 error.what()));
  }
}

}  // namespace cuconform
