#include "harness/selftest/selftest.hpp"

#include <atomic>
#include <future>

#include "harness/cases/case.hpp"
#include "harness/run/resources.hpp"
#include "harness/selftest/specimens.hpp"
#include "harness/selftest/tally.hpp"
#include "harness/store/input_folder.hpp"
#include "reference/lapack.hpp"

namespace cuconform {
namespace {

// Each plant has the case judged again.
constexpr double largest_named_case = 1e6;

std::map<std::string, Specimens> specimens_of(const RunOptions& run) {
  const SelectionOptions& options = run.selection;
  KnownBugs known(bug_folders(run.known_bugs));
  look_up_inputs(options.cases, run.input_folders, known.inputs);
  const Selection selection(options, known);
  std::map<std::string, Specimens> by_symbol;
  std::size_t seen = 0;
  const std::size_t named = options.shard.empty() ? options.cases.size() : 0;  // they come first
  selection.for_each([&](const PlannedCase& planned) {
    const CaseId id = CaseId::parse(planned.id);
    Specimens& specimens = by_symbol[id.symbol().name()];
    if (seen++ < named && id.size() <= largest_named_case && id.data().empty())
      specimens.add(id);
    else
      specimens.consider(id);
  });
  return by_symbol;
}

std::vector<Planting> plant_faults_in(const CaseId& id) try {
  return plant_faults(Case::record(id, nullptr, std::nullopt));
} catch (const CannotRun& error) {
  throw CannotRun(id.text() + ": " + error.what());
}

}  // namespace

ExitStatus selftest(const RunOptions& options, bool as_json, std::ostream& out) {
  lapack::use_one_thread();
  const auto specimens = specimens_of(options);
  std::vector<SymbolTally> tallies;
  for (const auto& [symbol, of_symbol] : specimens) {
    if (of_symbol.cases().empty())
      throw CannotRun("no selected case of " + symbol + " can be made small enough to plant in");
    tallies.push_back({symbol});
  }

  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> lanes(Resources::of_this_process().default_lanes());
  for (auto& lane : lanes)
    lane = std::async([&] {
      for (std::size_t i = next++; i < tallies.size(); i = next++)
        for (const CaseId& id : specimens.at(tallies[i].symbol).cases())
          tallies[i].add(id, plant_faults_in(id));
    });
  for (auto& lane : lanes) lane.get();

  out << (as_json ? tallies_json(tallies) : tallies_text(tallies));
  const auto has_survivors = [](const SymbolTally& tally) { return !tally.survivors.empty(); };
  return std::ranges::any_of(tallies, has_survivors) ? new_failure : nothing_new;
}

}  // namespace cuconform
