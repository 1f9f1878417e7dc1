#include "harness/schedule/selection.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "harness/model/text/names.hpp"
#include "harness/platform/resources.hpp"

namespace cuconform {
namespace {

std::vector<std::filesystem::path> built_in_tables() {
  std::vector<std::filesystem::path> tables;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(suites_folder()))
    if (entry.is_directory() &&
        !glob_matches("known_bugs*", entry.path().lexically_relative(suites_folder())))
      std::ranges::copy(json_files_in(entry.path()), std::back_inserter(tables));
  std::ranges::sort(tables);
  return tables;
}

// False only if no id of the symbol can match, which the text before the first wildcard tells.
bool may_match(const std::string& glob, const std::string& symbol) {
  const std::string_view literal = std::string_view(glob).substr(0, glob.find_first_of("*?[\\"));
  const std::string start = symbol + '/';
  const std::size_t shared = std::min(literal.size(), start.size());
  return same_name(literal.substr(0, shared), std::string_view(start).substr(0, shared));
}

bool filters_reach(const std::vector<std::string>& filters, const Symbol& symbol) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& glob) {
           return may_match(glob, symbol.name());
         });
}

// A misspelt filter must not pass unnoticed beside a right one.
void require_known_symbols(const std::vector<std::string>& filters,
                           const std::vector<Index>& uses) {
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const std::string& glob = filters[i];
    if (uses[i] > 0) continue;
    try {
      symbols_matching(glob.substr(0, glob.find('/')));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--filter {} selects no case: {}", glob, error.what()));
    }
  }
}

// A misspelt symbol must not run unnoticed. A wildcard may stand for part of an id.
void require_known_exclusions(const std::vector<std::string>& exclusions) {
  for (const std::string& glob : exclusions)
    if (const std::string name = glob.substr(0, glob.find('/'));
        name.find('*') == std::string::npos)
      symbols_matching(name);
}

}  // namespace

Selection::Selection(SelectionOptions options, const KnownBugs& known)
    : options_(std::move(options)) {
  require_known_exclusions(options_.exclusions);
  for (const std::string& text : options_.cases) {
    try {
      named_.push_back(known.inputs.parse_case(text));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--case {}: {}", text, error.what()));
    }
  }
  std::vector<Index> uses(options_.filters.size());
  if (!options_.workload.empty()) {
    plan_.emplace(options_.workload, options_.seed,
                  [&](const std::string& id) { return is_wanted(id, uses); });
    tables_hash_ = plan_->cases_hash;
  } else if (named_.empty() || !options_.filters.empty() || !options_.table.empty()) {
    read_tables();
    for (const KnownBug& bug : known.bugs)
      if (options_.pinned && options_.table.empty() && takes(bug.tier))
        std::ranges::copy(bug.pinned, std::back_inserter(pinned_));
  }

  std::set<const Symbol*> symbols;
  if (!options_.shard.empty())
    assigner_.emplace(options_.shard, [&](const auto& add) {
      for_each_of_the_whole([&](const CaseId&, const PlannedCase& each) { add(each.id); }, uses);
    });
  const bool takes_rows_whole =
      !assigner_ && options_.filters.empty() && options_.exclusions.empty();
  for_each_case(
      [&](const CaseId& id, const PlannedCase&) {
        ++lanes_at_most_;
        if (symbols.insert(&id.symbol()).second) symbols_.push_back(id.symbol().name());
      },
      uses, takes_rows_whole ? most_lanes : most_cases_in_a_table);
  for (const Row& row : candidate_rows_) {
    lanes_at_most_ += most_lanes;
    if (symbols.insert(&row.symbol()).second) symbols_.push_back(row.symbol().name());
  }
  require_known_symbols(options_.filters, uses);
  if (symbols_.empty())
    throw EmptySelection(
        fmt::format("no case is selected by {} {} {}", plan_ ? "--workload" : "--tier",
                    plan_ ? options_.workload : tier_names[static_cast<std::size_t>(options_.tier)],
                    fmt::join(arguments(), " ")));
}

Tier Selection::tier() const {
  if (plan_) return Tier::production;
  return options_.bench ? Tier::timing : options_.tier;
}

std::string Selection::tier_name() const {
  return plan_ ? plan_->tier : std::string(tier_names[static_cast<std::size_t>(tier())]);
}

bool Selection::takes(Tier row) const {
  // The production tier has timing points of its own.
  return tier_includes(options_.tier, row) ||
         (row == Tier::timing && options_.adds_timing() && options_.tier != Tier::production);
}

void Selection::read_tables() {
  if (options_.bench && options_.table.empty()) options_.tier = Tier::timing;
  const JsonNode lists = JsonNode::read(suites_folder() / "axes.json");
  // A user's table is read whole, so that any mistake in it is named.
  const auto wanted = [&](Tier tier, const Symbol& symbol) {
    return !options_.table.empty() || (takes(tier) && filters_reach(options_.filters, symbol));
  };
  std::string content = lists.dump();
  for (const auto& file : options_.table.empty()
                              ? built_in_tables()
                              : std::vector<std::filesystem::path>{options_.table}) {
    const JsonNode table = JsonNode::read(file);
    if (options_.bench && table.find("timing")) options_.tier = Tier::timing;
    for (Row& row : read_table(table, lists.members(), wanted)) {
      if (!takes(row.tier()) || !filters_reach(options_.filters, row.symbol())) continue;
      // Runs with the same hash are taken to have the same cases, seeds aside.
      if (row.follows_the_seed()) content += std::to_string(options_.seed);
      (row.has_candidates() ? candidate_rows_ : rows_).push_back(std::move(row));
    }
    content += table.dump();
  }
  lend_among(rows_);
  for (const std::string& id : options_.chosen) content += id;
  tables_hash_ = fmt::format("{:016x}", XXH3_64bits(content.data(), content.size()));
}

bool Selection::is_wanted(const std::string& id, std::vector<Index>& uses) const {
  const auto matches = [&](const std::string& glob) { return glob_matches_case(glob, id); };
  bool wanted = options_.filters.empty();
  for (std::size_t i = 0; i < options_.filters.size(); ++i)
    if (matches(options_.filters[i])) {
      wanted = true;
      ++uses[i];
    }
  return wanted && std::ranges::none_of(options_.exclusions, matches);
}

bool Selection::admits(const std::string& id) const {
  const auto matches = [&](const std::string& glob) { return glob_matches_case(glob, id); };
  const auto is_of_its_symbol = [&](const CaseId& named) {
    return id.substr(0, id.find('/')) == named.symbol().name();
  };
  return std::ranges::none_of(options_.exclusions, matches) &&
         (options_.filters.empty() || std::ranges::any_of(options_.filters, matches) ||
          std::ranges::any_of(named_, is_of_its_symbol));
}

std::vector<CaseId> Selection::candidates() const {
  std::vector<CaseId> cases;
  for (const Row& row : candidate_rows_)
    row.for_each_case(options_.seed, [&](const CaseId& id) { cases.push_back(id); });
  return cases;
}

void Selection::for_each_of_the_whole(const Visit& visit, std::vector<Index>& uses,
                                      Index most_a_row) const {
  const bool times_all = tier() == Tier::timing;
  const auto offer = [&](const CaseId& id, bool timed) {
    const PlannedCase planned{.id = id.text(), .timed = timed};
    if (is_wanted(planned.id, uses)) visit(id, planned);
  };
  if (plan_)
    for (const PlannedCall& call : plan_->workload.calls)
      for (const std::string& id : call.cases)
        visit(CaseId::parse(id), {.id = id, .timed = id == call.id && options_.adds_timing()});
  for (const CaseId& id : named_) visit(id, {.id = id.text(), .timed = times_all});
  for (const CaseId& id : pinned_) offer(id, times_all);
  for (const Row& row : rows_) {
    // Another input can take an iterative routine another sweep, which is no change in speed.
    const bool is_point = row.tier() == Tier::timing || row.is_timed();
    const bool timed = times_all || (is_point && options_.adds_timing());
    row.for_each_case(
        is_point ? 0 : options_.seed, [&](const CaseId& id) { offer(id, timed); }, most_a_row);
  }
  for (const std::string& id : options_.chosen) offer(CaseId::parse(id), times_all);
}

void Selection::for_each_case(const Visit& visit, std::vector<Index>& uses,
                              Index most_a_row) const {
  if (!assigner_) {
    for_each_of_the_whole(visit, uses, most_a_row);
    return;
  }
  ShardAssigner assigner = *assigner_;
  for_each_of_the_whole(
      [&](const CaseId& id, const PlannedCase& planned) {
        if (const auto position = assigner.assign(planned.id))
          visit(id, {planned.id, position, planned.timed});
      },
      uses);
}

void Selection::for_each(const std::function<void(const PlannedCase&)>& visit) const {
  for_each_id([&](const CaseId&, const PlannedCase& planned) { visit(planned); });
}

void Selection::for_each_id(const Visit& visit) const {
  std::vector<Index> uses(options_.filters.size());
  for_each_case(visit, uses);
}

std::vector<std::string> Selection::arguments() const {
  std::vector<std::string> words;
  for (const std::string& glob : options_.filters) words.insert(words.end(), {"--filter", glob});
  for (const std::string& glob : options_.exclusions)
    words.insert(words.end(), {"--exclude", glob});
  if (options_.timing) words.emplace_back(*options_.timing ? "--timing" : "--no-timing");
  for (const CaseId& id : named_) words.insert(words.end(), {"--case", id.text()});
  if (!options_.table.empty()) words.insert(words.end(), {"--table", options_.table});
  if (!options_.shard.empty()) words.insert(words.end(), {"--shard", options_.shard});
  return words;
}

}  // namespace cuconform
