#include "harness/results/compare/bit_changes.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "harness/results/compare/case_change.hpp"
#include "harness/results/compare/same_cases.hpp"

namespace cuconform {
namespace {

// It only chooses the words for a change of bits, and decides no verdict.
constexpr double change_in_error_that_counts = 1.5;
// Below this, a mean ratio is that of results which are nearly all exact.
constexpr double least_mean_ratio = 0.01;

struct BitsOfSymbol {
  bool differ = false;
  double mean_ratio_before = 0;
  double mean_ratio_now = 0;
  std::string example;
};

using BitsBySymbol = std::map<std::string, BitsOfSymbol>;

std::set<std::uint64_t> ids_that_did_not_pass(const RunSummary& run, const std::string& symbol) {
  std::set<std::uint64_t> ids;
  if (run.case_groups && run.case_groups->contains(symbol))
    for (const CaseGroup& group : run.case_groups->at(symbol))
      if (failed(group.verdict)) ids.insert(group.ids.begin(), group.ids.end());
  return ids;
}

bool passed_the_same_cases(const RunSummary& base, const RunSummary& now,
                           const std::string& symbol) {
  return same_inputs(base, now, symbol) &&
         ids_that_did_not_pass(base, symbol) == ids_that_did_not_pass(now, symbol);
}

// Sets what it finds of these symbols.
void compare_bits_by_case(const CaseStore& base, const CaseStore& now,
                          const std::set<std::string>& symbols, BitsBySymbol& found) {
  const auto key_of = [&](const CaseResult& result) -> std::optional<std::size_t> {
    if (result.verdict != Verdict::pass || result.output_hash == 0 ||
        !symbols.contains(result.symbol))
      return std::nullopt;
    return std::hash<std::string>()(result.id + result.input_hash);
  };
  std::unordered_map<std::size_t, std::pair<std::uint64_t, double>> before;
  base.for_each_result([&](const CaseResult& result) {
    if (const auto key = key_of(result)) before[*key] = {result.output_hash, result.ratio};
  });
  struct Sums {
    double cases = 0;
    double before = 0;
    double now = 0;
    std::optional<CaseResult> smallest_that_differs;
  };
  std::map<std::string, Sums> sums;
  now.for_each_result([&](const CaseResult& result) {
    const auto key = key_of(result);
    const auto earlier = key ? before.find(*key) : before.end();
    if (earlier == before.end()) return;
    const auto& [hash, ratio] = earlier->second;
    Sums& sum = sums[result.symbol];
    ++sum.cases;
    sum.before += ratio;
    sum.now += result.ratio;
    if (auto& smallest = sum.smallest_that_differs;
        hash != result.output_hash && (!smallest || is_smaller(result, *smallest)))
      smallest = result;
  });
  for (const auto& [symbol, sum] : sums)
    found[symbol] = {sum.smallest_that_differs.has_value(), sum.before / sum.cases,
                     sum.now / sum.cases,
                     sum.smallest_that_differs ? sum.smallest_that_differs->id : ""};
}

bool is_clearly_above(double mean_ratio, double other) {
  return mean_ratio > change_in_error_that_counts * std::max(other, least_mean_ratio);
}

std::vector<Change> changes_in(const BitsBySymbol& symbols, bool are_regressions) {
  std::vector<Change> changes;
  Change alike{Change::bits_changed, are_regressions};
  alike.detail = "in the cases that both pass, the error is about the same";
  Change smaller = alike;
  smaller.detail = "in the cases that both pass, the error is smaller";
  for (const auto& [name, bits] : symbols) {
    if (!bits.differ) continue;
    if (is_clearly_above(bits.mean_ratio_now, bits.mean_ratio_before)) {
      changes.push_back({.kind = Change::error_grew,
                         .regression = are_regressions,
                         .names = {name},
                         .example = bits.example,
                         .detail = fmt::format("the mean error ratio went from {:.3g} to {:.3g}",
                                               bits.mean_ratio_before, bits.mean_ratio_now)});
      continue;
    }
    Change& group = is_clearly_above(bits.mean_ratio_before, bits.mean_ratio_now) ? smaller : alike;
    group.names.push_back(name);
    if (group.example.empty()) group.example = bits.example;
  }
  for (const Change* group : {&alike, &smaller})
    if (!group->names.empty()) changes.push_back(*group);
  return changes;
}

}  // namespace

BitChanges bit_changes(const RunSummary& base, const RunSummary& now, bool are_regressions) {
  BitChanges result;
  BitsBySymbol found;
  std::set<std::string> to_look_into;
  for (const auto& [name, after] : now.symbols) {
    const SymbolSummary* before = base.symbol(name);
    if (!before || before->counts[Verdict::pass] == 0 || after.counts[Verdict::pass] == 0) continue;
    ++result.symbols_in_both;
    if (before->output_hash.empty() || after.output_hash.empty()) continue;
    const bool differ = before->output_hash != after.output_hash;
    if (!differ || passed_the_same_cases(base, now, name))
      found[name] = {differ, before->mean_ratio, after.mean_ratio};
    // Under another seed, the few cases that the runs share would speak for the whole symbol.
    if (differ && base.settings.seed == now.settings.seed) to_look_into.insert(name);
  }
  if (!to_look_into.empty()) {
    const auto base_cases = base.open_cases();
    const auto new_cases = now.open_cases();
    if (base_cases && new_cases) compare_bits_by_case(*base_cases, *new_cases, to_look_into, found);
  }
  result.symbols_compared = std::ssize(found);
  result.changes = changes_in(found, are_regressions);
  return result;
}

}  // namespace cuconform
