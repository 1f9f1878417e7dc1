#include "harness/results/compare/comparison.hpp"

#include <fmt/format.h>

#include "harness/results/compare/accuracy_changes.hpp"
#include "harness/results/compare/bit_changes.hpp"
#include "harness/results/compare/bug_changes.hpp"
#include "harness/results/compare/case_changes.hpp"
#include "harness/results/compare/count_changes.hpp"
#include "harness/results/compare/failure_changes.hpp"
#include "harness/results/compare/same_cases.hpp"
#include "harness/results/compare/symbol_changes.hpp"
#include "harness/results/compare/unseen_inputs.hpp"

namespace cuconform {
namespace {

std::vector<Comparison::Field> changed_fields(const RunSummary& base, const RunSummary& now) {
  std::map<std::string, Comparison::Field> fields;
  for (const auto& [name, value] : base.environment.fields()) fields[name] = {name, value};
  for (const auto& [name, value] : now.environment.fields())
    fields[name] = {name, fields[name].base, value};
  std::vector<Comparison::Field> changed;
  for (const auto& [name, field] : fields)
    if (field.base != field.now) changed.push_back(field);
  return changed;
}

std::vector<std::string> warnings_about(const RunSummary& base, const RunSummary& now) {
  std::vector<std::string> warnings;
  const auto unless_equal = [&](std::string_view what, const auto& before, const auto& after) {
    if (before != after)
      warnings.push_back(fmt::format("the {} differ: {} and {}", what, before, after));
  };
  unless_equal("GPUs", base.environment.gpu(), now.environment.gpu());
  if (!base.timings.empty() && !now.timings.empty())
    unless_equal("processors", base.environment.processor(), now.environment.processor());
  if (!now.settings.explores)
    unless_equal("selections", base.selection_text(), now.selection_text());
  unless_equal("shards", base.is_shard() ? base.shard() : "all",
               now.is_shard() ? now.shard() : "all");
  unless_equal("harness versions", base.settings.harness, now.settings.harness);
  if (!now.settings.is_a_hunt())
    unless_equal("tables", base.settings.tables_hash, now.settings.tables_hash);
  if (!now.settings.explores)
    unless_equal("inputs", fmt::format("seed {}", base.settings.seed),
                 fmt::format("seed {}", now.settings.seed));
  // A case that was not executed, or crashed, is in no hash.
  const auto other_inputs = std::ranges::count_if(now.symbols, [&](const auto& entry) {
    const SymbolSummary* before = base.symbol(entry.first);
    const Counts& counts = entry.second.counts;
    return before && before->input_hash != entry.second.input_hash &&
           before->counts[Verdict::pass] == before->counts.total() &&
           counts[Verdict::pass] == counts.total();
  });
  if (other_inputs > 0 && base.settings.seed == now.settings.seed)
    warnings.push_back(fmt::format("the inputs differ for {} symbols", other_inputs));
  if (!base.complete) warnings.emplace_back("the base run is incomplete");
  if (!now.complete) warnings.emplace_back("the new run is incomplete");
  if (base.environment.control() || now.environment.control())
    warnings.emplace_back("the host control says nothing about any GPU");
  for (const RunSummary* run : {&base, &now})
    if (!run->has_single_cases() && base.counts.failing(true) > 0 && now.counts.failing(true) > 0)
      warnings.push_back(
          fmt::format("the {} run has only the counts of an older run.json, so a failure that "
                      "moved to other cases or got worse cannot be detected",
                      run == &base ? "base" : "new"));
  return warnings;
}

void compare_cases(Comparison& comparison, const Thresholds& thresholds, Replay replay) {
  const RunSummary& base = comparison.base;
  const RunSummary& now = comparison.now;
  CaseRules rules{thresholds.ratio_jump, base.environment.gpu() == now.environment.gpu(),
                  now.settings.intermittent, bugs_that_may_strike(base, now)};
  rules.intermittent.insert(base.settings.intermittent.begin(), base.settings.intermittent.end());
  std::set<std::string> allowed_bugs;
  for (const auto& [bug, state] : now.known_bugs)
    if ((thresholds.allow_known_bugs && !base.bug_is(bug, "present")) ||
        (thresholds.status_only_bugs.contains(bug) && !comparison.same_environment()))
      allowed_bugs.insert(bug);

  std::vector<CasePair> pairs = pair_cases(base, now, rules);
  if (std::string warning =
          settle_unseen_inputs(pairs, comparison, rules, replay, thresholds.replay_seconds);
      !warning.empty())
    comparison.warnings.push_back(std::move(warning));

  const auto add = [&](std::vector<Change> more) {
    std::ranges::move(more, std::back_inserter(comparison.changes));
  };
  add(failure_changes(base, now, pairs));
  add(case_changes(pairs, allowed_bugs));
  // A hunt chooses its cases by how they fare, so its counts and worst ratios compare with nothing.
  const bool counts_compare = !base.settings.is_a_hunt() && !now.settings.is_a_hunt();
  if (counts_compare) add(count_changes(comparison, pairs, rules, allowed_bugs));
  add(bug_changes(comparison, pairs, rules, allowed_bugs));
  if (counts_compare) add(symbol_changes(comparison, pairs, thresholds.ratio_jump));
  if (counts_compare) add(accuracy_changes(base, now));
}

// Gives the reason if --same-bits cannot be answered.
std::string compare_bits(Comparison& comparison, bool must_be_the_same) {
  if (comparison.now.settings.explores) return "";
  BitChanges bits = bit_changes(comparison.base, comparison.now, must_be_the_same);
  std::ranges::move(bits.changes, std::back_inserter(comparison.changes));
  comparison.bits_compared = bits.symbols_compared;
  const Index left_out = bits.symbols_in_both - bits.symbols_compared;
  if (left_out == 0) return "";
  if (bits.symbols_compared > 0 && comparison.base.settings.seed == comparison.now.settings.seed)
    comparison.warnings.push_back(fmt::format("the bits of {} of {} symbols cannot be compared",
                                              left_out, bits.symbols_in_both));
  if (!must_be_the_same) return "";
  return fmt::format(
      "The bits of {} of {} symbols cannot be compared. Both runs need the same seed and hashes of "
      "their outputs. If different cases passed in them, both also need their cases.db.",
      left_out, bits.symbols_in_both);
}

void compare_times(Comparison& comparison, Tolerance tolerance) {
  const RunSummary& base = comparison.base;
  const RunSummary& now = comparison.now;
  Machines machines = Machines::alike;
  if (base.environment.processor() != now.environment.processor())
    machines = Machines::other_processor;
  if (base.environment.gpu() != now.environment.gpu()) machines = Machines::other_gpu;
  for (const auto& [id, before] : base.timings)
    if (const auto after = now.timings.find(id); after != now.timings.end())
      comparison.timings[id] = change_in_speed(before, after->second, tolerance, machines);
  if (const auto untimed = base.timings.size() - comparison.timings.size();
      untimed > 0 && !now.settings.explores)
    comparison.warnings.push_back(
        fmt::format("{} of the base run's {} timing points have no time in the new run", untimed,
                    base.timings.size()));
}

std::string lack_in_results(const Comparison& comparison) {
  if (!comparison.now.complete) return "The new run is incomplete.";
  if (comparison.now.counts[Verdict::error] > 0)
    return "The harness itself failed on some cases of the new run.";

  if (const auto& workload = comparison.now.workload;
      workload && !workload->those(CallResult::not_run).empty())
    return "Some calls of the workload did not run.";

  if (!comparison.timing_is_mostly_unsure()) return "";
  std::map<std::string_view, Index> doubts;
  for (const auto& [id, change] : comparison.timings)
    if (change.speed == Speed::unsure) ++doubts[change.doubt];
  return fmt::format(
      "The timing is unsure on {} of {} points, mostly because {}.",
      comparison.count(Speed::unsure), comparison.timings.size(),
      std::ranges::max_element(doubts, {}, [](const auto& each) { return each.second; })->first);
}

}  // namespace

std::set<std::string> status_only_among(const std::vector<KnownBug>& bugs) {
  std::set<std::string> ids;
  for (const KnownBug& bug : bugs)
    if (bug.harm == Harm::status_only) ids.insert(bug.id);
  return ids;
}

bool same_selection(const RunSummary& a, const RunSummary& b) {
  return a.settings.tier == b.settings.tier && a.selection() == b.selection() &&
         a.shard() == b.shard();
}

Comparison::Comparison(const RunSummary& base_run, const RunSummary& new_run,
                       const Thresholds& thresholds, Replay replay)
    : base(base_run),
      now(new_run),
      environment(changed_fields(base, now)),
      warnings(warnings_about(base, now)) {
  // What LAPACK does with a case is no evidence of what a GPU's library did, nor the reverse.
  if (base.environment.control() == now.environment.control()) {
    compare_cases(*this, thresholds, replay);
    lack_in_bits = compare_bits(*this, thresholds.same_bits);
    compare_times(*this, thresholds.time);
    if (base.workload && now.workload) workload.emplace(base, now, timings, thresholds.time);
  } else {
    base.open_cases();  // a damaged run is refused all the same
    now.open_cases();
  }
  if (workload && workload->counts_differ)
    warnings.emplace_back("the counts of the calls differ, and those of the new run are used");
  workload_is_wrong = !calls_that_block(now, thresholds.allow_known_bugs).empty();
  std::ranges::sort(changes, {}, [](const Change& change) {
    return std::tie(change.kind, change.names, change.check, change.detail);
  });
  no_verdict = lack_of_common_cases(base, now);
  // The worst ratios of unlike cases say nothing about each other.
  for (Change& change : changes)
    if (change.kind == Change::ratio_jump && !no_verdict.empty()) change.regression = false;
  if (no_verdict.empty()) no_verdict = lack_in_results(*this);
  if (no_verdict.empty()) no_verdict = lack_in_bits;
  if (has_regression() || workload_is_wrong) no_verdict.clear();
}

bool Comparison::same_environment() const {
  return std::ranges::all_of(environment,
                             [](const Field& each) { return each.name == "processor"; });
}

Index Comparison::count(Speed speed) const {
  return std::ranges::count(timings, speed, [](const auto& point) { return point.second.speed; });
}

bool Comparison::is_slower() const {
  return workload ? workload->speed == Speed::slower : count(Speed::slower) > 0;
}

bool Comparison::timing_is_mostly_unsure() const {
  if (workload) return workload->speed == Speed::unsure && count(Speed::unsure) > 0;
  return 2 * count(Speed::unsure) > std::ssize(timings);
}

bool Comparison::has_regression() const {
  return is_slower() || std::ranges::any_of(changes, &Change::regression);
}

ExitStatus Comparison::exit_status() const {
  if (has_regression() || workload_is_wrong) return new_failure;
  return no_verdict.empty() ? nothing_new : cannot_run;
}

}  // namespace cuconform
