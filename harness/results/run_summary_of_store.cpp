// A summary from cases.db.
#include <fmt/format.h>
#include <xxhash.h>

#include "harness/model/work.hpp"
#include "harness/results/run_summary.hpp"

namespace cuconform {
namespace {

// The mean of fewer varies too much from seed to seed.
constexpr Index fewest_for_a_typical_ratio = 16;

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

// Sums, so that the order in which the cases ran plays no part.
struct SymbolSums : SymbolSummary {
  std::uint64_t inputs = 0;
  std::uint64_t outputs = 0;
  double ratios = 0;
  struct Logarithms {
    Index count = 0;
    double sum = 0;
  };
  std::map<Index, Logarithms> by_size;
};

Index size_class_of(double size) {
  return Index{1} << std::clamp(std::ilogb(size + 1), 0, 60) / 4 * 4;
}

// Of two that are as close, the earlier stays.
void note_closest(SymbolSummary& symbol, const CaseResult& pass) {
  if (symbol.closest.id.empty() ||
      pass.ratio / pass.limit > symbol.closest.ratio / symbol.closest.limit)
    symbol.closest = pass;
}

void note_example(SymbolSummary& symbol, const CaseResult& result) {
  CaseResult& example = symbol.examples.try_emplace(result.verdict, result).first->second;
  if (is_smaller(result, example)) example = result;
}

void add_to_symbol(SymbolSums& symbol, const CaseResult& result) {
  symbol.family = result.family;
  ++symbol.counts[result.verdict];
  symbol.seconds += result.seconds;
  const std::string input = result.id + result.input_hash;
  if (!result.input_hash.empty()) symbol.inputs += XXH3_64bits(input.data(), input.size());
  if (result.verdict != Verdict::pass) {
    note_example(symbol, result);
    return;
  }
  symbol.worst_ratio = std::max(symbol.worst_ratio, result.ratio);
  symbol.ratios += result.ratio;
  if (result.ratio > 0) {
    auto& [count, sum] = symbol.by_size[size_class_of(result.size)];
    ++count;
    sum += std::log(result.ratio);
  }
  if (result.output_hash != 0)
    symbol.outputs += XXH3_64bits_withSeed(input.data(), input.size(), result.output_hash);
  note_closest(symbol, result);
}

void add_to_symbol(SymbolSums& symbol, const SymbolSums& later) {
  symbol.family = later.family;
  symbol.counts += later.counts;
  symbol.seconds += later.seconds;
  symbol.inputs += later.inputs;
  symbol.outputs += later.outputs;
  symbol.ratios += later.ratios;
  for (const auto& [size, logarithms] : later.by_size) {
    symbol.by_size[size].count += logarithms.count;
    symbol.by_size[size].sum += logarithms.sum;
  }
  symbol.worst_ratio = std::max(symbol.worst_ratio, later.worst_ratio);
  if (!later.closest.id.empty()) note_closest(symbol, later.closest);
  for (const auto& [verdict, example] : later.examples) note_example(symbol, example);
}

std::map<std::string, SymbolSums> summarise_symbols(const CaseStore& store) {
  std::vector<std::map<std::string, SymbolSums>> parts(CaseStore::parts);
  store.for_each_result_in_parts([&](Index part, const CaseResult& result) {
    add_to_symbol(parts[part][result.symbol], result);
  });
  std::map<std::string, SymbolSums> symbols;
  for (const auto& part : parts)
    for (const auto& [name, of_the_part] : part) add_to_symbol(symbols[name], of_the_part);
  return symbols;
}

std::string_view bug_state(const std::string& bug, const std::vector<std::string>& pinned,
                           const CaseStore& store) {
  if (store.bugs_seen().contains(bug)) return "present";
  const auto passed = [&](const std::string& id) {
    const auto result = store.result_of(id);
    return result && result->verdict == Verdict::pass;
  };
  // That an intermittent bug did not strike says nothing.
  const bool looked_for = !store.environment().control() &&
                          !store.settings().intermittent.contains(bug) &&
                          std::ranges::any_of(pinned, passed);
  return looked_for ? "absent" : "not-run";
}

}  // namespace

RunSummary RunSummary::of(const CaseStore& store) {
  RunSummary run{.folder = store.folder(),
                 .settings = store.settings(),
                 .environment = store.environment(),
                 .replay_options = options_to_replay(store.settings()),
                 .planned = store.planned(),
                 .seconds = store.seconds(),
                 .nodes = store.nodes(),
                 .findings = findings_in(store, WithTraits::yes),
                 .case_groups = case_groups_of(store),
                 .untimed = store.untimed_points(),
                 .workload = WorkloadResults::of(store)};
  std::uint64_t inputs = 0;
  for (const auto& [name, sums] : summarise_symbols(store)) {
    SymbolSummary& symbol = run.symbols[name] = static_cast<const SymbolSummary&>(sums);
    symbol.input_hash = hash_text(sums.inputs);
    if (sums.outputs != 0) {
      symbol.output_hash = hash_text(sums.outputs);
      symbol.mean_ratio = sums.ratios / static_cast<double>(symbol.counts[Verdict::pass]);
    }
    for (const auto& [size, logarithms] : sums.by_size)
      if (const auto [count, sum] = logarithms; count >= fewest_for_a_typical_ratio)
        symbol.typical_ratios[size] = {count, std::exp(sum / static_cast<double>(count))};
    run.counts += symbol.counts;
    inputs += sums.inputs;
  }
  run.input_hash = hash_text(inputs);
  run.complete =
      run.counts.total() == run.planned && store.points_to_time(timing_rounds - 1).empty();
  for (Timing& timing : store.timings()) {
    const Work work = work_of(CaseId::parse(timing.id));
    timing.flops = work.flops;
    timing.bytes = work.bytes;
    run.timings.emplace(std::string(timing.id), std::move(timing));
  }
  for (const auto& [bug, pinned] : run.settings.pinned)
    run.known_bugs[bug] = bug_state(bug, pinned, store);
  return run;
}

}  // namespace cuconform
