#include "harness/commands/selftest/selftest.hpp"

#include "harness/commands/selftest/specimens.hpp"
#include "harness/commands/selftest/tally.hpp"
#include "harness/commands/selftest/zeroed.hpp"
#include "harness/model/cases/case.hpp"
#include "harness/model/parallel.hpp"
#include "harness/platform/gpu_device.hpp"
#include "harness/platform/resources.hpp"
#include "harness/results/store/input_folder.hpp"
#include "reference/lapack.hpp"

namespace cuconform {
namespace {

// Each plant has the case judged again.
constexpr double largest_named_case = 1e6;

struct SelectedCases {
  std::map<std::string, Specimens> specimens;  // by symbol
  std::vector<std::string> ids;                // all, as they are
};

SelectedCases selected_cases(const SelectionOptions& options, const KnownBugs& known) {
  const Selection selection(options, known);
  SelectedCases selected;
  const std::size_t named = options.shard.empty() ? options.cases.size() : 0;  // they come first
  selection.for_each([&](const PlannedCase& planned) {
    const CaseId id = CaseId::parse(planned.id);
    Specimens& specimens = selected.specimens[id.symbol().name()];
    const bool is_named = selected.ids.size() < named;
    if (is_named && id.size() <= largest_named_case && id.data().empty()) {
      specimens.add(id);
    } else {
      specimens.consider(id);
      if (is_named || options.tier == Tier::production) specimens.consider_at_full_size(id);
    }
    selected.ids.push_back(planned.id);
  });
  std::ranges::sort(selected.ids);
  selected.ids.erase(std::ranges::unique(selected.ids).begin(), selected.ids.end());
  return selected;
}

std::vector<InjectedFault> plant_faults_in(const CaseId& id, const GpuContext* gpu) try {
  const Record record = Case::record(id, nullptr, std::nullopt);
  if (HostDevice host; !gpu) return inject_faults(record, {host});
  gpu->use_in_this_thread();
  thread_local GpuDevice device(*gpu);
  return inject_faults(record, {device, gpu});
} catch (const CannotRun& error) {
  throw CannotRun(id.text() + ": " + error.what());
}

}  // namespace

ExitStatus selftest(const RunOptions& options, bool on_the_gpu, bool as_json, std::ostream& out) {
  std::optional<Driver> driver;
  std::optional<GpuContext> gpu;
  if (on_the_gpu) gpu.emplace(driver.emplace());
  lapack::use_one_thread();
  KnownBugs known(bug_folders(options.known_bugs));
  look_up_inputs(options.selection.cases, options.input_folders, known.inputs);
  const SelectedCases selected = selected_cases(options.selection, known);
  std::vector<SymbolTally> tallies;
  std::vector<std::pair<std::size_t, CaseId>> specimens;  // each with its tally
  for (const auto& [symbol, of_symbol] : selected.specimens) {
    if (of_symbol.cases().empty())
      throw CannotRun("no selected case of " + symbol +
                      " can be made small enough to plant faults in");
    for (const CaseId& id : of_symbol.cases()) specimens.emplace_back(tallies.size(), id);
    tallies.push_back({symbol});
  }

  std::vector<std::vector<InjectedFault>> injected(specimens.size());
  const std::size_t lanes = Resources::of_this_process().default_lanes();
  for_each_in_parallel(specimens.size(), lanes, [&](std::size_t i) {
    injected[i] = plant_faults_in(specimens[i].second, gpu ? &*gpu : nullptr);
  });
  for (std::size_t i = 0; i < specimens.size(); ++i)
    tallies[specimens[i].first].add(specimens[i].second, injected[i]);
  std::vector<InjectedFault> zeros(selected.ids.size());
  for_each_in_parallel(zeros.size(), lanes, [&](std::size_t i) {
    const CaseId id = CaseId::parse(selected.ids[i]);
    zeros[i] = plant_zeros(id, known.inputs.find(id));
  });
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    const std::string& id = selected.ids[i];
    std::ranges::lower_bound(tallies, id.substr(0, id.find('/')), {}, &SymbolTally::symbol)
        ->count(id, zeros[i]);
  }

  const std::string device = driver ? driver->gpus().front().name : "host";
  out << (as_json ? tallies_json(tallies, device) : tallies_text(tallies, device));
  const auto has_survivors = [](const SymbolTally& tally) { return !tally.survivors.empty(); };
  return std::ranges::any_of(tallies, has_survivors) ? new_failure : nothing_new;
}

}  // namespace cuconform
