#include "harness/qualification/evidence.hpp"

#include <fmt/format.h>

#include "harness/compare/baselines.hpp"
#include "harness/store/run_folder.hpp"

namespace cuconform {
namespace {

bool same_environs(const SavedRun& a, const SavedRun& b) {
  return std::tie(a.gpu, a.toolkit, a.driver) == std::tie(b.gpu, b.toolkit, b.driver);
}

// One night's runs on several nodes all stand, and so do shards until they are merged.
bool supersedes(const SavedRun& later, const SavedRun& earlier) {
  if (!same_environs(later, earlier) || later.tier != earlier.tier ||
      later.selection != earlier.selection)
    return false;
  const bool same_night = later.seed == earlier.seed;
  if (same_night && later.is_shard() != earlier.is_shard()) return earlier.is_shard();
  if (!started_before(earlier, later)) return false;
  if (!same_night) return true;
  if (earlier.is_shard()) return later.shard == earlier.shard;
  return later.place() == earlier.place() || later.nodes.size() != 1 || earlier.nodes.size() != 1;
}

// Those that are named, and the newest of their kind under each root.
std::vector<SavedRun> newest_runs(const std::vector<std::string>& runs_or_roots) {
  std::vector<SavedRun> runs;
  std::vector<SavedRun> newest;
  for (const auto& [folder, named] : find_runs(runs_or_roots)) {
    SavedRun run = SavedRun::read(folder);
    if (named) {
      runs.push_back(std::move(run));
    } else if (std::ranges::none_of(newest,
                                    [&](const SavedRun& kept) { return supersedes(kept, run); })) {
      std::erase_if(newest, [&](const SavedRun& kept) { return supersedes(run, kept); });
      newest.push_back(std::move(run));
    }
  }
  std::ranges::move(newest, std::back_inserter(runs));
  std::ranges::sort(runs, goes_before);
  return runs;
}

void add_to_columns(const SavedRun& run, bool is_baseline, std::vector<Environs>& columns) {
  auto column = std::ranges::find_if(columns, [&](const Environs& each) {
    return each.is_baseline == is_baseline && same_environs(*each.runs[0], run);
  });
  if (column == columns.end()) column = columns.insert(column, {.is_baseline = is_baseline});
  if (std::ranges::count(column->runs, &run) > 0) return;
  column->runs.push_back(&run);
  for (const auto& [name, symbol] : run.symbols) column->by_symbol[name] += symbol.counts;
}

std::ptrdiff_t symbols_in_common(const SavedRun& a, const SavedRun& b) {
  return std::ranges::count_if(a.symbols, [&](const auto& each) { return b.symbol(each.first); });
}

// A baseline may be in parts, cut otherwise than the runs. A run without its like meets each part
// that shares a symbol, or that could get worse unnoticed. A part that no run has chosen goes to
// the run with most of its symbols, or they could be lost unnoticed.
std::vector<const SavedRun*> baselines_of(const SavedRun& run, const std::vector<SavedRun>& runs,
                                          const std::vector<SavedRun>& baselines) {
  const SavedRun* chosen = baseline_for(run, baselines);
  if (!chosen) return {};
  std::vector<const SavedRun*> parts{chosen};
  for (const SavedRun& part : baselines) {
    const auto has_a_better_claim = [&](const SavedRun& other) {
      return same_environs(other, run) &&
             (same_selection(*baseline_for(other, baselines), part) ||
              (other.tier == part.tier &&
               symbols_in_common(other, part) > symbols_in_common(run, part)));
    };
    if (&part == chosen || !same_environs(part, *chosen) || part.tier != run.tier) continue;
    if ((!same_selection(*chosen, run) && symbols_in_common(run, part) > 0) ||
        std::ranges::none_of(runs, has_a_better_claim))
      parts.push_back(&part);
  }
  return parts;
}

bool are_different_parts(const SavedRun& a, const SavedRun& b) {
  return same_environs(a, b) && !same_selection(a, b);
}

// A change that is left without names goes too.
template <class Excuse>
void drop_excused(Comparison& comparison, Change::Kind kind, const Excuse& is_excused) {
  for (Change& change : comparison.changes) {
    const auto excused = [&](const std::string& name) { return is_excused(change, name); };
    if (change.kind == kind && std::erase_if(change.names, excused) > 0)
      change.example.clear();  // it may be of a symbol that is gone
  }
  std::erase_if(comparison.changes,
                [&](const Change& change) { return change.kind == kind && change.names.empty(); });
}

// What one selection leaves out is not lost if another of the same toolkit and driver has it.
void excuse_what_others_cover(Comparison& comparison, const std::vector<SavedRun>& runs) {
  drop_excused(comparison, Change::cases_lost, [&](const Change& lost, const std::string& name) {
    return !lost.regression && std::ranges::any_of(runs, [&](const SavedRun& other) {
      const SavedSymbol* symbol = other.symbol(name);
      return symbol && are_different_parts(other, comparison.now) &&
             symbol->counts.executed() >= comparison.base.symbol(name)->counts.executed();
    });
  });
}

// A fault is not left untried if another selection of the same toolkit and driver settles it.
void excuse_what_others_retried(Comparison& comparison, const std::vector<Comparison>& all) {
  drop_excused(comparison, Change::not_retried, [&](const Change& fault, const std::string& name) {
    const auto leaves_it_untried = [&](const Change& change) {
      return change.kind == Change::not_retried && change.check == fault.check &&
             std::ranges::count(change.names, name) > 0;
    };
    return std::ranges::any_of(all, [&](const Comparison& other) {
      return &other.base == &comparison.base && are_different_parts(other.now, comparison.now) &&
             std::ranges::none_of(other.changes, leaves_it_untried);
    });
  });
}

}  // namespace

Evidence::Evidence(const ReportOptions& options)
    : runs(newest_runs(options.runs)), baselines(newest_runs(options.baselines)) {
  // A baseline that lies under a root is not itself in question, unless nothing else is.
  const auto is_a_baseline = [&](const SavedRun& run) {
    return std::ranges::any_of(
        baselines, [&](const SavedRun& each) { return equivalent(each.folder, run.folder); });
  };
  if (!std::ranges::all_of(runs, is_a_baseline)) std::erase_if(runs, is_a_baseline);

  for (const SavedRun& run : runs) {
    run.open_cases();  // a damaged run is refused, whether or not its cases are needed
    for (const SavedRun* baseline : baselines_of(run, runs, baselines)) {
      excuse_what_others_cover(comparisons.emplace_back(*baseline, run, options.thresholds), runs);
      add_to_columns(*baseline, true, columns);
    }
    add_to_columns(run, false, columns);
  }
  for (Comparison& comparison : comparisons) excuse_what_others_retried(comparison, comparisons);
  std::ranges::sort(columns, [](const Environs& a, const Environs& b) {
    return same_environs(*a.runs[0], *b.runs[0]) ? a.is_baseline && !b.is_baseline
                                                 : goes_before(*a.runs[0], *b.runs[0]);
  });

  std::set<std::string> listed;
  const bool one_gpu = columns.front().runs[0]->gpu == columns.back().runs[0]->gpu;
  for (Environs& column : columns) {
    const SavedRun& first = *column.runs[0];
    column.heading.text = first.toolkit_name() + (column.is_baseline ? " (baseline)" : "");
    if (!first.control)
      column.heading.note = "driver " + first.driver + (one_gpu ? "" : ", " + first.gpu);
    for (const SavedRun* run : column.runs)
      for (const auto& [name, symbol] : run->symbols)
        if (listed.insert(name).second) families[symbol.family].push_back(name);
  }
}

std::string Evidence::name_of(const SavedRun& run) const {
  const auto tells_apart = [&](const auto& trait) {
    return std::ranges::any_of(runs, [&](const SavedRun& other) {
      return other.toolkit == run.toolkit && std::invoke(trait, other) != std::invoke(trait, run);
    });
  };
  std::string name = run.toolkit_name();
  if (tells_apart(&SavedRun::gpu)) name += " on " + run.gpu;
  if (tells_apart(&SavedRun::driver)) name += ", driver " + run.driver;
  const auto is_another_part = [&](const SavedRun& other) {
    return other.toolkit == run.toolkit && other.tier == run.tier &&
           other.selection != run.selection;
  };
  if (std::ranges::any_of(runs, is_another_part))
    name += ", " + run.selection_text();
  else if (tells_apart(&SavedRun::tier))
    name += fmt::format(", {} tier", run.tier);
  const auto is_its_like_elsewhere = [&](const SavedRun& other) {
    return other.toolkit == run.toolkit && same_selection(other, run) &&
           other.place() != run.place();
  };
  if (run.nodes.size() == 1 && std::ranges::any_of(runs, is_its_like_elsewhere))
    name += ", " + run.place();
  return name;
}

CellList Evidence::head(CellList first) const {
  for (const Environs& column : columns) first.push_back(column.heading);
  return first;
}

}  // namespace cuconform
