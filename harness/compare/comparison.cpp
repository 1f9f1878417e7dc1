#include "harness/compare/comparison.hpp"

#include <fmt/format.h>

#include "harness/compare/failure_changes.hpp"

namespace cuconform {
namespace {

// Below this a ratio is mostly the luck of rounding.
constexpr double least_ratio_that_counts = 0.1;

std::vector<Comparison::Field> changed_fields(const SavedRun& base, const SavedRun& now) {
  std::map<std::string, Comparison::Field> fields;
  for (const auto& [name, value] : base.environment) fields[name] = {name, value};
  for (const auto& [name, value] : now.environment) fields[name] = {name, fields[name].base, value};
  std::vector<Comparison::Field> changed;
  for (const auto& [name, field] : fields)
    if (field.base != field.now) changed.push_back(field);
  return changed;
}

std::vector<std::string> warnings_about(const SavedRun& base, const SavedRun& now) {
  std::vector<std::string> warnings;
  const auto unless_equal = [&](std::string_view what, const auto& before, const auto& after) {
    if (before != after)
      warnings.push_back(fmt::format("the {} differ: {} and {}", what, before, after));
  };
  unless_equal("GPUs", base.gpu, now.gpu);
  if (!base.timings.empty() && !now.timings.empty())
    unless_equal("processors", base.processor, now.processor);
  unless_equal("selections", base.selection_text(), now.selection_text());
  unless_equal("shards", base.is_shard() ? base.shard : "all", now.is_shard() ? now.shard : "all");
  unless_equal("harness versions", base.harness, now.harness);
  unless_equal("tables", base.tables_hash, now.tables_hash);
  unless_equal("inputs", fmt::format("seed {}", base.seed), fmt::format("seed {}", now.seed));
  // A case that was not executed, or crashed, is in no hash.
  const auto other_inputs = std::ranges::count_if(now.symbols, [&](const auto& entry) {
    const SavedSymbol* before = base.symbol(entry.first);
    const Counts& counts = entry.second.counts;
    return before && before->input_hash != entry.second.input_hash &&
           before->counts[Verdict::pass] == before->counts.total() &&
           counts[Verdict::pass] == counts.total();
  });
  if (other_inputs > 0 && base.seed == now.seed)
    warnings.push_back(fmt::format("the inputs differ for {} symbols", other_inputs));
  if (!base.complete) warnings.emplace_back("the base run is incomplete");
  if (!now.complete) warnings.emplace_back("the new run is incomplete");
  if (base.control || now.control)
    warnings.emplace_back("the host control says nothing about any GPU");
  return warnings;
}

void add_bug_changes(const SavedRun& base, const SavedRun& now, bool regresses,
                     std::vector<Change>& changes) {
  std::map<std::string, std::pair<std::string, std::string>> states;
  for (const auto& [bug, state] : base.known_bugs) states[bug].first = state;
  for (const auto& [bug, state] : now.known_bugs) states[bug].second = state;
  for (const auto& [bug, state] : states) {
    const auto& [before, after] = state;
    if (after == "present" && before != "present") {
      const bool accepted = now.accepted.contains(bug);
      const auto finding = std::ranges::find(now.findings, bug, &Finding::bug);
      Change& came = changes.emplace_back(
          Change{Change::bug_came, regresses && before == "absent" && !accepted, {bug}});
      if (finding != now.findings.end()) came.example = finding->example;
      came.detail = before == "absent" ? "it was absent" : "the base run did not look for it";
      if (accepted) came.detail = "accepted: " + now.accepted.at(bug);
    } else if (before == "present" && after == "absent") {
      changes.push_back(
          {.kind = Change::bug_went, .names = {bug}, .detail = "its pinned case passes"});
    } else if (before == "present" && after != "present") {
      changes.push_back(
          {.kind = Change::not_retried, .names = {bug}, .detail = "no pinned case of it passed"});
    }
  }
}

// Symbols that changed alike are one change.
class SymbolChanges {
 public:
  void add(Change::Kind kind, bool regression, const std::string& symbol,
           const std::string& detail) {
    changes_
        .try_emplace({kind, regression, detail},
                     Change{.kind = kind, .regression = regression, .detail = detail})
        .first->second.names.push_back(symbol);
  }
  void append_to(std::vector<Change>& changes) const {
    for (const auto& [key, change] : changes_) changes.push_back(change);
  }

 private:
  std::map<std::tuple<Change::Kind, bool, std::string>, Change> changes_;
};

void add_lost_cases(const SavedRun& base, const SavedRun& now, SymbolChanges& changes) {
  const bool asked_alike = same_selection(base, now) && now.complete;
  const std::string cause =
      now.complete ? "the selection or the tables differ" : "the run is incomplete";
  for (const auto& [name, before] : base.symbols) {
    const SavedSymbol* after = now.symbol(name);
    const Index executed = after ? after->counts.executed() : 0;
    const Index lost = before.counts.executed() - executed;
    if (lost <= 0) continue;
    const Index refused = after ? after->counts.total() - executed : 0;
    if (executed == 0 && (refused > 0 || asked_alike))
      changes.add(Change::symbol_vanished, true, name,
                  after ? fmt::format("now {}", name_of(worst_verdict(after->counts)))
                        : "no longer in the run");
    else if (refused > before.counts.total() - before.counts.executed())
      changes.add(Change::cases_lost, asked_alike, name,
                  "more cases are unavailable, skipped or errors");
    // With another seed, another few of the rows' cases fall together with pinned ones.
    else if (!asked_alike || base.tables_hash != now.tables_hash || base.seed == now.seed)
      changes.add(Change::cases_lost, false, name, cause);
  }
}

// A base that passed few of the cases, such as the empty ones alone, has no ratio to speak of.
bool ratio_jumped(const SavedSymbol& before, const SavedSymbol& after, double jump) {
  return 2 * before.counts[Verdict::pass] >= after.counts[Verdict::pass] &&
         after.worst_ratio > jump * std::max(before.worst_ratio, least_ratio_that_counts);
}

void add_symbol_changes(const SavedRun& base, const SavedRun& now, double jump, bool regresses,
                        std::vector<Change>& changes) {
  SymbolChanges of_symbols;
  add_lost_cases(base, now, of_symbols);
  for (const auto& [name, after] : now.symbols) {
    const SavedSymbol* before = base.symbol(name);
    if (after.counts.executed() > 0 && (!before || before->counts.executed() == 0))
      of_symbols.add(Change::symbol_added, false, name,
                     before ? "the base toolkit lacks them" : "the base run did not select them");
    if (before && ratio_jumped(*before, after, jump))
      of_symbols.add(Change::ratio_jump, regresses && same_selection(base, now), name,
                     fmt::format("the worst passing ratio went from {} to {}", before->worst_ratio,
                                 after.worst_ratio));
  }
  of_symbols.append_to(changes);
}

}  // namespace

bool same_selection(const SavedRun& a, const SavedRun& b) {
  return a.tier == b.tier && a.selection == b.selection &&
         (a.shard == b.shard || (!a.is_shard() && !b.is_shard()));
}

Comparison::Comparison(const SavedRun& base_run, const SavedRun& new_run,
                       const Thresholds& thresholds)
    : base(base_run),
      now(new_run),
      environment(changed_fields(base, now)),
      warnings(warnings_about(base, now)),
      changes(failure_changes(base, now)) {
  // The same libraries on other inputs have not got worse, whatever those inputs bring out.
  const bool only_inputs_changed =
      base.seed != now.seed &&
      std::ranges::all_of(environment, [](const Field& each) { return each.name == "processor"; });
  add_bug_changes(base, now, !only_inputs_changed && !thresholds.allow_known_bugs, changes);
  add_symbol_changes(base, now, thresholds.ratio_jump, !only_inputs_changed, changes);
  std::ranges::sort(changes, {}, [](const Change& change) {
    return std::tie(change.kind, change.names, change.check, change.detail);
  });

  Index untimed = 0;
  for (const auto& [id, before] : base.timings) {
    const auto after = now.timings.find(id);
    if (after == now.timings.end()) {
      ++untimed;
      continue;
    }
    SpeedChange& change = timings[id] = change_in_speed(before, after->second, thresholds.time);
    // The processor bounds the Host routines, and any call that launches many small kernels.
    if (base.gpu == now.gpu && base.processor == now.processor) continue;
    change.speed = Speed::unsure;
    change.doubt = base.gpu == now.gpu ? "the processors differ" : "the GPUs differ";
  }
  if (untimed > 0)
    warnings.push_back(
        fmt::format("{} of the base run's {} timing points have no time in the new run", untimed,
                    base.timings.size()));
}

Index Comparison::count(Speed speed) const {
  return std::ranges::count(timings, speed, [](const auto& point) { return point.second.speed; });
}

bool Comparison::has_regression() const {
  return count(Speed::slower) > 0 || std::ranges::any_of(changes, &Change::regression);
}

ExitStatus Comparison::exit_status() const {
  if (has_regression()) return new_failure;
  return now.complete && now.counts[Verdict::error] == 0 ? nothing_new : cannot_run;
}

}  // namespace cuconform
