#include "harness/commands/merge/merge.hpp"

#include <fmt/format.h>

#include "harness/render/progress.hpp"
#include "harness/results/spread_bugs.hpp"
#include "harness/results/store/input_folder.hpp"
#include "harness/results/store/kernel_log.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

namespace fs = std::filesystem;

struct StoredShard {
  fs::path folder;
  RunSettings settings;
  Environment environment;
};

Index calls_in(const PlannedWorkload& workload) {
  Index count = workload.left_out + workload.unselected;
  for (const PlannedCall& call : workload.calls) count += call.count;
  return count;
}

// Empty if the two are parts of one whole.
std::string mismatch(const StoredShard& first, const StoredShard& other) {
  if (std::string change = other.environment.difference_from(first.environment); !change.empty())
    return change;
  const auto traits = [](const RunSettings& run) {
    return std::vector<std::pair<std::string_view, std::string>>{
        {"harness", run.harness},
        {"tier", run.tier},
        {"seed", std::to_string(run.seed)},
        {"selection", fmt::format("'{}'", fmt::join(without_shard(run.selection), " "))},
        {"number of shards", std::to_string(run.shard.count)},
        {"tables' hash", run.tables_hash},
        {"number of calls", std::to_string(calls_in(run.workload))},
        {"options", fmt::format("strict={}, allow-hangs={}", run.strict, run.allow_hangs)},
        {"number of accepted bugs", std::to_string(run.accepted.size())},
        {"cases' hash", fmt::format("{:016x}", run.shard.whole_hash)}};
  };
  const auto [ours, theirs] = std::pair(traits(first.settings), traits(other.settings));
  const auto [was, is] = std::ranges::mismatch(ours, theirs);
  if (was == ours.end()) return "";
  return fmt::format("the {} was {} and is now {}", was->first, was->second, is->second);
}

// By their numbers.
std::map<Index, StoredShard> read_shards(const std::vector<std::string>& runs_or_roots) {
  std::map<Index, StoredShard> shards;
  for (const auto& [folder, named] : find_runs(runs_or_roots)) {
    const CaseStore store(folder);
    const StoredShard shard{folder, store.settings(), store.environment()};
    const Index number = shard.settings.shard.number;
    if (number == 0 && !named) continue;  // what an earlier merge left in this root
    if (number == 0)
      throw UsageError(
          fmt::format("{} is merged already; name its shards instead", folder.string()));
    if (!shards.empty()) {
      const StoredShard& first = shards.begin()->second;
      if (const std::string why = mismatch(first, shard); !why.empty())
        throw UsageError(fmt::format("{} does not belong with {}: {}", folder.string(),
                                     first.folder.string(), why));
    }
    if (const auto [there, is_new] = shards.emplace(number, shard); !is_new)
      throw UsageError(fmt::format("{} and {} are both shard {}/{}", there->second.folder.string(),
                                   folder.string(), number, shard.settings.shard.count));
  }
  if (shards.empty()) throw UsageError("there is no shard to merge");
  return shards;
}

void merge_kernel_logs(const std::map<Index, StoredShard>& shards, const fs::path& folder) {
  if (std::ranges::none_of(shards,
                           [](const auto& each) { return has_kernel_log(each.second.folder); }))
    return;
  KernelLog log;
  for (const auto& [number, shard] : shards)
    if (has_kernel_log(shard.folder))
      log.add_those_of(shard.folder);
    else
      log.add_gap(fmt::format("shard {} ran without --kernels", number));
  log.keep_in(folder);
}

}  // namespace

RunResults merge_shards(const std::vector<std::string>& runs_or_roots, const std::string& out) {
  const auto shards = read_shards(runs_or_roots);
  const StoredShard& first = shards.begin()->second;
  RunSettings settings = first.settings;
  std::vector<fs::path> folders;
  std::set<std::string> symbols;
  NamedInputs inputs;
  for (const auto& [number, shard] : shards) {
    folders.push_back(shard.folder);
    symbols.insert(shard.settings.symbols.begin(), shard.settings.symbols.end());
    inputs.merge(load_inputs(shard.folder));
    settings.started = std::min(settings.started, shard.settings.started);
  }
  settings.symbols = {symbols.begin(), symbols.end()};
  settings.selection = without_shard(settings.selection);
  settings.junit.clear();
  settings.shard.number = 0;
  if (settings.shard.whole_cases == 0)
    settings.shard.whole_cases = CaseStore(first.folder).planned();

  const fs::path folder = create_run_folder(out, first.environment, settings.started);
  try {
    save_inputs(folder, inputs);
    merge_kernel_logs(shards, folder);
    CaseStore::create(folder, settings, first.environment, folders);
    // A shard may hold too few of a symbol's cases to show that a bug has spread.
    const RunLock lock(folder);
    CaseStore store(folder);
    fail_bugs_that_spread(store);
    store.commit();
  } catch (const CannotRun&) {
    remove_all(folder);
    throw;
  }
  RunResults results;
  conclude_run(folder, KnownBugs(bug_folders({})), results);
  std::vector<Index> missing;
  for (Index number = 1; number <= settings.shard.count; ++number)
    if (!shards.contains(number)) missing.push_back(number);
  if (!missing.empty() && !results.runs[0].complete)
    say(fmt::format("Of {} shards, these are missing: {}", settings.shard.count,
                    fmt::join(missing, ", ")));
  return results;
}

}  // namespace cuconform
