#include "harness/results/compare/same_cases.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "harness/execute/image.hpp"
#include "harness/model/text/names.hpp"
#include "harness/results/compare/comparison.hpp"

namespace cuconform {
namespace {

constexpr double largest_generated_input = 16 << 20;
// One in so many. The quick tier is an eighth of the nightly one, and can be held against it.
constexpr Index least_common_share = 20;

std::vector<std::string> values_of_option(const RunSummary& run, std::string_view option) {
  std::vector<std::string> values;
  const std::vector<std::string>& words = run.settings.selection;
  for (std::size_t i = 1; i < words.size(); ++i)
    if (words[i - 1] == option) values.push_back(words[i]);
  return values;
}

bool filters_let_through(const RunSummary& run, const std::string& id) {
  const auto matches = [&](const std::string& glob) { return glob_matches_case(glob, id); };
  const auto filters = values_of_option(run, "--filter");
  return (filters.empty() || std::ranges::any_of(filters, matches)) &&
         std::ranges::none_of(values_of_option(run, "--exclude"), matches);
}

// --seed leaves such a case as it is.
bool is_named_or_timed(const RunSummary& run, const std::string& id) {
  return run.timings.contains(id) || run.untimed.contains(id) ||
         std::ranges::count(run.settings.selection, id) > 0 ||
         (run.workload && std::ranges::count(run.workload->calls, id, &CallResult::id) > 0);
}

std::string hash_of_generated_input(const CaseId& id) {
  if (!id.data().empty()) return "";
  Record record = Case::record(id, nullptr, std::nullopt);
  if (Image::estimate_bytes(record) > largest_generated_input) return "";
  record.read_conventionally_unread(Part::none);
  const Image image(record);
  std::vector<std::byte> block(image.bytes());
  image.fill(block.data(), [&](std::size_t operand, Index member) {
    return block.data() + image.member_offset(operand, member);
  });
  return image.hash_inputs(block.data());
}

// Those that both executed, seeds aside.
Index count_common_cases(const CaseStore& base, const CaseStore& now) {
  std::unordered_map<std::size_t, Index> unmatched;
  const std::hash<std::string> hash;
  base.for_each_result([&](const CaseResult& result) {
    if (was_executed(result.verdict)) ++unmatched[hash(without_seed(result.id))];
  });
  Index common = 0;
  now.for_each_result([&](const CaseResult& result) {
    if (was_executed(result.verdict) && unmatched[hash(without_seed(result.id))]-- > 0) ++common;
  });
  return common;
}

std::string lack_in_common_symbols(const RunSummary& base, const RunSummary& now) {
  Index of_base = 0;
  Index of_new = 0;
  Index common = 0;
  for (const auto& [name, after] : now.symbols) {
    const SymbolSummary* before = base.symbol(name);
    if (!before || before->counts.executed() == 0 || after.counts.executed() == 0) continue;
    of_base += before->counts.executed();
    of_new += after.counts.executed();
    common += std::min(before->counts.executed(), after.counts.executed());
  }
  if (common == 0) return "No symbol was executed in both runs.";
  // Its cases are new by design, and those that fail are replayed.
  if (now.settings.is_a_hunt()) return "";
  if (!same_plan(base, now)) {
    const auto base_cases = base.open_cases();
    const auto new_cases = now.open_cases();
    if (base_cases && new_cases) common = count_common_cases(*base_cases, *new_cases);
  }
  if (common * least_common_share >= std::max(of_base, of_new)) return "";
  return fmt::format(
      "The runs have too few cases in common: of the symbols that they share, the baseline "
      "executed {} cases and the new run {}, and at most {} of them are the same.",
      of_base, of_new, common);
}

}  // namespace

std::string without_seed(std::string_view id) {
  const std::size_t name = id.rfind("seed=");
  if (name == std::string_view::npos || name == 0 || (id[name - 1] != ',' && id[name - 1] != '/'))
    return std::string(id);
  return std::string(id.substr(0, name - 1))
      .append(id.substr(std::min(id.find(',', name), id.size())));
}

bool same_inputs(const RunSummary& a, const RunSummary& b, const std::string& symbol) {
  const SymbolSummary* of_a = a.symbol(symbol);
  const SymbolSummary* of_b = b.symbol(symbol);
  // A case that crashed is in no hash, but it is counted.
  return of_a != nullptr && of_b != nullptr && !of_a->input_hash.empty() &&
         of_a->input_hash == of_b->input_hash && of_a->counts.executed() == of_b->counts.executed();
}

bool same_plan(const RunSummary& a, const RunSummary& b) {
  return same_selection(a, b) && a.settings.tables_hash == b.settings.tables_hash && a.complete &&
         b.complete;
}

std::optional<std::string> id_in_baseline(const std::string& id, const RunSummary& base,
                                          const RunSummary& now) {
  if (!base.complete ||
      (base.is_shard() && (!same_plan(base, now) || base.settings.seed != now.settings.seed)))
    return std::nullopt;
  if (is_named_or_timed(base, id)) return id;
  const bool has_its_tier = base.settings.tier == now.settings.tier ||
                            (base.settings.tier == "nightly" && now.settings.tier == "quick");
  if (is_named_or_timed(now, id) || !has_its_tier || base.settings.tables_hash.empty() ||
      base.settings.tables_hash != now.settings.tables_hash)
    return std::nullopt;
  const CaseId parsed = CaseId::parse(id);
  const Index seeds = axis::seed.highest + 1;
  const Index of_its_row = (parsed[axis::seed] - now.settings.seed + seeds) % seeds;
  const Index seed = (of_its_row - seeds + base.settings.seed) % seeds;
  std::string there = parsed.with(axis::seed, seed < 0 ? seed + seeds : seed).text();
  if (!filters_let_through(base, there)) return std::nullopt;
  return there;
}

bool give_the_same_input(const std::string& id, const std::string& other_id) {
  const std::string hash = hash_of_generated_input(CaseId::parse(id));
  return !hash.empty() && hash == hash_of_generated_input(CaseId::parse(other_id));
}

std::string lack_of_common_cases(const RunSummary& base, const RunSummary& now) {
  if (base.environment.control() != now.environment.control())
    return "One run is of the host control and the other of a GPU, so they cannot be compared.";
  if (now.counts.executed() == 0) return "The new run executed no case.";
  if (base.counts.executed() == 0) return "The baseline executed no case.";
  if ((base.is_shard() || now.is_shard()) && base.shard() != now.shard())
    return fmt::format("The {} is only shard {}; merge the shards first.",
                       now.is_shard() ? "new run" : "baseline",
                       (now.is_shard() ? now : base).shard());
  return lack_in_common_symbols(base, now);
}

}  // namespace cuconform
