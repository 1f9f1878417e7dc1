#include "harness/results/compare/case_pairs.hpp"

#include <unordered_map>

#include "harness/results/compare/same_cases.hpp"

namespace cuconform {
namespace {

bool is_executed_in(const RunSummary& run, const std::string& symbol) {
  const SymbolSummary* saved = run.symbol(symbol);
  return saved != nullptr && saved->counts.executed() > 0;
}

std::optional<CaseResult> result_in_groups(const CaseGroups& groups, const std::string& symbol,
                                           std::uint64_t id) {
  const auto of_symbol = groups.find(symbol);
  if (of_symbol == groups.end()) return std::nullopt;
  for (const CaseGroup& group : of_symbol->second)
    if (const auto found = std::ranges::lower_bound(group.ids, id);
        found != group.ids.end() && *found == id)
      return group.result(found - group.ids.begin());
  return std::nullopt;
}

// As far as the results tell. Only a case that ran to its end has a hash.
bool show_the_same_input(const CaseResult& before, const CaseResult& now) {
  // An id is its input, whether the host or a device took the hash.
  if (!before.input_hash.empty() && !now.input_hash.empty())
    return before.input_hash == now.input_hash ||
           (before.id == now.id && now.id.find("data=") == std::string::npos);
  // Whether a case can run at all does not depend on its values.
  return before.id == now.id || !was_executed(now.verdict);
}

class CasePairing {
 public:
  CasePairing(const RunSummary& base, const RunSummary& now, const CaseRules& rules)
      : base_(base), now_(now), rules_(rules), base_cases_(base.open_cases()) {}

  std::vector<CasePair> of_cases(const CaseStore& cases) const {
    std::vector<CasePair> pairs;
    cases.for_each_but_passes([&](const CaseResult& result) {
      if (is_executed_in(now_, result.symbol)) pairs.push_back({result});
    });
    if (base_cases_) {
      pair_with_cases(pairs);
    } else {
      const std::set<std::string> pinned = pinned_cases(cases.settings());
      for (CasePair& pair : pairs)
        if (const auto before = result_in_run_json(pair.now, pinned.contains(pair.now.id)))
          offer(pair, *before);
    }
    for (CasePair& pair : pairs)
      if (pair.before && !pair.same_input && pair.change != CaseChange::none &&
          (pair.before->input_hash.empty() || pair.now.input_hash.empty()))
        pair.same_input = give_the_same_input(pair.before->id, pair.now.id);
    return pairs;
  }

  // Without the ids, only a case with the very same id can be found.
  std::vector<CasePair> of_groups(const CaseGroups& groups) const {
    std::optional<CaseGroups> base_groups = base_.case_groups;
    if (!base_groups && base_cases_) base_groups = case_groups_of(*base_cases_);
    std::vector<CasePair> pairs;
    for (const auto& [symbol, of_symbol] : groups)
      for (const CaseGroup& group : of_symbol)
        if (group.verdict != Verdict::pass) add_pairs(symbol, group, base_groups, pairs);
    return pairs;
  }

 private:
  // Of several, one with the same input stays, and then the one from which least has changed.
  void offer(CasePair& pair, const CaseResult& before) const {
    const bool same_input = show_the_same_input(before, pair.now);
    const CaseChange change = change_of_case(before, pair.now, rules_);
    if (pair.before && std::pair(!pair.same_input, pair.change) <= std::pair(!same_input, change))
      return;
    pair.before = before;
    pair.change = change;
    pair.same_input = same_input;
  }

  // A case that killed its worker is in no hash, so equal hashes say nothing about it.
  bool hashes_show_it_in_baseline(const CaseResult& now) const {
    return was_executed(now.verdict) && !killed_its_worker(now) &&
           same_inputs(base_, now_, now.symbol);
  }

  void add_pairs(const std::string& symbol, const CaseGroup& group,
                 const std::optional<CaseGroups>& base_groups, std::vector<CasePair>& pairs) const {
    const bool was_planned =
        !group.pinned && same_plan(base_, now_) && base_.settings.seed == now_.settings.seed;
    for (std::size_t i = 0; i < group.ids.size(); ++i) {
      CasePair& pair = pairs.emplace_back(CasePair{group.result(i)});
      pair.now.symbol = symbol;
      if (!base_groups || !is_executed_in(base_, symbol)) continue;
      if (const auto before = result_in_groups(*base_groups, symbol, group.ids[i]))
        offer(pair, *before);
      else if (was_planned || hashes_show_it_in_baseline(pair.now))
        offer(pair, {.verdict = Verdict::pass});
    }
  }

  void pair_with_cases(std::vector<CasePair>& pairs) const {
    if (pairs.empty()) return;
    std::unordered_multimap<std::string, CasePair*> by_arguments;
    for (CasePair& pair : pairs) by_arguments.emplace(without_seed(pair.now.id), &pair);
    base_cases_->for_each_result([&](const CaseResult& before) {
      const auto [first, end] = by_arguments.equal_range(without_seed(before.id));
      for (auto each = first; each != end; ++each) offer(*each->second, before);
    });
  }

  std::optional<CaseResult> listed_result(const std::string& symbol, const std::string& id) const {
    if (!base_.case_groups) return std::nullopt;
    auto result = result_in_groups(*base_.case_groups, symbol, short_id(id));
    if (result) result->id = id;
    return result;
  }

  // A case that the baseline had, and does not list, passed there.
  std::optional<CaseResult> result_in_run_json(const CaseResult& now, bool is_pinned) const {
    if (!is_executed_in(base_, now.symbol)) return std::nullopt;
    if (auto listed = listed_result(now.symbol, now.id)) return listed;
    CaseResult passed{.id = now.id, .verdict = Verdict::pass};
    if (!base_.case_groups && is_pinned && base_.bug_is(now.bug, "absent")) return passed;

    const Counts& counts = base_.symbol(now.symbol)->counts;
    if (!base_.case_groups && counts[Verdict::pass] != counts.total()) return std::nullopt;
    if (hashes_show_it_in_baseline(now)) return passed;
    const auto id = is_pinned ? std::nullopt : id_in_baseline(now.id, base_, now_);
    if (!id) return std::nullopt;
    return listed_result(now.symbol, *id).value_or(CaseResult{.id = *id, .verdict = Verdict::pass});
  }

  const RunSummary& base_;
  const RunSummary& now_;
  const CaseRules& rules_;
  std::unique_ptr<CaseStore> base_cases_;
};

}  // namespace

std::vector<CasePair> pair_cases(const RunSummary& base, const RunSummary& now,
                                 const CaseRules& rules) {
  const CasePairing pairing(base, now, rules);
  if (const auto cases = now.open_cases()) return pairing.of_cases(*cases);
  return now.case_groups ? pairing.of_groups(*now.case_groups) : std::vector<CasePair>();
}

}  // namespace cuconform
