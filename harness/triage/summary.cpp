#include "harness/triage/summary.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "harness/timing/work.hpp"

namespace cuconform {
namespace {

// By size, then by how many options are set.
bool is_smaller(const CaseResult& a, const CaseResult& b) {
  const auto measure = [](const CaseResult& result) {
    return std::tuple(result.size, std::ranges::count(result.id, ','), std::string_view(result.id));
  };
  return measure(a) < measure(b);
}

void add_to_symbol(SymbolSummary& symbol, const CaseResult& result) {
  symbol.family = result.family;
  ++symbol.counts[result.verdict];
  symbol.seconds += result.seconds;
  // A sum, so that the order in which the cases ran plays no part.
  const std::string input = result.id + result.input_hash;
  if (!result.input_hash.empty()) symbol.input_hash += XXH3_64bits(input.data(), input.size());
  if (result.verdict == Verdict::pass) {
    symbol.worst_ratio = std::max(symbol.worst_ratio, result.ratio);
    if (symbol.closest.id.empty() ||
        result.ratio / result.limit > symbol.closest.ratio / symbol.closest.limit)
      symbol.closest = result;
    return;
  }
  CaseResult& example = symbol.examples.try_emplace(result.verdict, result).first->second;
  if (is_smaller(result, example)) example = result;
}

class FindingGroups {
 public:
  void add(const CaseResult& result) {
    if (result.verdict == Verdict::pass || result.verdict == Verdict::unavailable) return;
    // A known bug is one finding, whichever of its checks failed first.
    const std::string check = result.verdict == Verdict::known ? "" : result.check;
    Group& group = groups_[{result.verdict, result.family, result.bug, check}];
    group.cases.push_back(CaseId::parse(result.id));
    group.symbols.insert(result.symbol);
    auto& smallest = group.smallest;
    smallest.insert(std::ranges::upper_bound(smallest, result, is_smaller), result);
    if (smallest.size() > smallest_kept) smallest.pop_back();
  }

  void append_to(std::vector<Finding>& findings, const CaseStore& store) const {
    if (groups_.empty()) return;
    std::map<std::string, std::vector<CaseId>> passes;
    for (const auto& [key, group] : groups_)
      for (const std::string& symbol : group.symbols) passes.try_emplace(symbol);
    store.for_each_result([&](const CaseResult& result) {
      if (result.verdict == Verdict::pass && passes.contains(result.symbol))
        passes[result.symbol].push_back(CaseId::parse(result.id));
    });
    for (const auto& [key, group] : groups_) {
      std::vector<const CaseId*> passing;
      for (const std::string& symbol : group.symbols)
        for (const CaseId& id : passes[symbol]) passing.push_back(&id);
      const CaseResult& example = group.smallest.front();
      findings.push_back({example.family,
                          example.verdict,
                          example.check,
                          example.bug,
                          example.unconfirmed,
                          group.symbols,
                          std::ssize(group.cases),
                          example.id,
                          example.message,
                          {},
                          shared_traits(group.cases, passing),
                          store.repeats_of(example.id),
                          group.smallest});
    }
  }

 private:
  static constexpr std::size_t smallest_kept = 5;
  struct Group {
    std::vector<CaseId> cases;
    std::set<std::string> symbols;
    std::vector<CaseResult> smallest;
  };
  std::map<std::tuple<Verdict, std::string, std::string, std::string>, Group> groups_;
};

// Nothing if one of its cases took the blame, or may still do so.
std::optional<Finding> unexplained(const Death& death, const CaseStore& store) {
  Finding finding{
      .family = worker_family,
      .verdict = store.environment().platform().control ? Verdict::error : Verdict::crash,
      .check = death.check,
      .cases = std::ssize(death.cases),
      .message = death.message + "; no case that was in flight repeats it alone",
      .in_flight = death.cases,
      .repeats = Repeats{.alone = {0, std::ssize(death.cases)}}};
  std::optional<CaseResult> smallest;
  for (const std::string& id : death.cases) {
    const auto result = store.result_of(id);
    if (!result || result->check == crash_check || result->check == timeout_check)
      return std::nullopt;
    finding.symbols.insert(result->symbol);
    if (!smallest || is_smaller(*result, *smallest)) smallest = result;
  }
  if (smallest) finding.example = smallest->id;
  return finding;
}

std::string_view bug_state(const std::string& bug, const std::vector<std::string>& pinned,
                           const CaseStore& store) {
  if (store.bugs_seen().contains(bug)) return "present";
  const auto passed = [&](const std::string& id) {
    const auto result = store.result_of(id);
    return result && result->verdict == Verdict::pass;
  };
  const bool looked_for =
      !store.environment().platform().control && std::ranges::any_of(pinned, passed);
  return looked_for ? "absent" : "not-run";
}

}  // namespace

Summary::Summary(const CaseStore& store)
    : settings(store.settings()),
      environment(store.environment()),
      planned(store.planned()),
      seconds(store.seconds()),
      nodes(store.nodes()),
      timings(store.timings()),
      untimed(store.untimed_points()),
      timing_unfinished(!store.points_to_time(timing_rounds - 1).empty()) {
  for (Timing& timing : timings) {
    const Work work = work_of(CaseId::parse(timing.id));
    timing.flops = work.flops;
    timing.bytes = work.bytes;
  }
  FindingGroups groups;
  store.for_each_result([&](const CaseResult& result) {
    ++counts[result.verdict];
    add_to_symbol(symbols[result.symbol], result);
    groups.add(result);
  });
  for (const auto& [name, symbol] : symbols) input_hash += symbol.input_hash;
  for (const Death& death : store.deaths())
    if (auto finding = unexplained(death, store)) findings.push_back(*std::move(finding));
  groups.append_to(findings, store);
  for (const auto& [bug, pinned] : settings.pinned) known_bugs[bug] = bug_state(bug, pinned, store);
}

std::string Summary::shortfall() const {
  if (counts.total() == planned) return "its timing is unfinished";
  return fmt::format("only {} of {} cases have a verdict", counts.total(), planned);
}

ExitStatus Summary::exit_status() const {
  const auto fails = [&](const Finding& finding) {
    return fails_the_run(finding.verdict, settings.strict);
  };
  if (std::ranges::any_of(findings, fails)) return new_failure;
  const bool has_error = std::ranges::count(findings, Verdict::error, &Finding::verdict) > 0;
  return has_error || !complete() || counts.executed() == 0 ? cannot_run : nothing_new;
}

}  // namespace cuconform
