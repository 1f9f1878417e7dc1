#include "harness/commands/report/standing_runs.hpp"

#include "harness/results/compare/builds.hpp"

namespace cuconform {
namespace {

// By node and PCI address. The host control has a node and no address.
using GpuSet = std::set<std::pair<std::string, std::string>>;

// A root may hold years of runs, so only this much of each is kept until the choice is made.
struct RunOutline {
  explicit RunOutline(const FoundRun& found)
      : RunOutline(RunSummary::read(found.folder, RunSummary::Detail::without_single_cases),
                   found.named) {}
  RunOutline(const RunSummary& whole, bool is_named)
      : run{.folder = whole.folder,
            .settings = whole.settings,
            .environment = whole.environment,
            .complete = whole.complete,
            .planned = whole.planned,
            .counts = whole.counts},
        named(is_named) {
    failed = std::ranges::any_of(whole.findings, [&](const Finding& finding) {
      return fails_the_run(finding.verdict, whole.settings.strict);
    });
    for (const auto& [node, addresses] : whole.nodes) {
      if (addresses.empty()) gpus.emplace(node, "");
      for (const std::string& address : addresses) gpus.emplace(node, address);
    }
  }

  RunSummary run;
  GpuSet gpus;
  bool named;
  bool failed = false;
  bool merged = false;  // it is a shard, and a merged run holds it
};

bool ask_the_same(const RunSummary& a, const RunSummary& b) {
  // Each `check` and `audit` is of data of its own, which its selection does not name.
  return a.settings.tier == b.settings.tier && !a.settings.is_on_users_data() &&
         a.selection() == b.selection() && a.settings.strict == b.settings.strict &&
         a.settings.explores == b.settings.explores && same_environs(a, b);
}

bool could_be_part_of(const RunOutline& whole, const RunOutline& shard) {
  return shard.run.is_shard() && shard.run.settings.seed == whole.run.settings.seed &&
         shard.run.settings.started >= whole.run.settings.started &&
         (shard.run.complete || !whole.run.complete) && (whole.failed || !shard.failed) &&
         std::ranges::includes(whole.gpus, shard.gpus) &&
         std::ranges::all_of(
             all_verdicts,
             [&](Verdict each) { return shard.run.counts[each] <= whole.run.counts[each]; }) &&
         ask_the_same(whole.run, shard.run);
}

// A merged run starts when its first shard did, and holds the first shard of each number since.
// Later ones are another night's, even if they have the same seed.
void mark_shards_of(const RunOutline& whole, std::vector<RunOutline>& by_time) {
  std::set<std::string> numbers;
  for (RunOutline& shard : by_time) {
    if (!could_be_part_of(whole, shard)) continue;
    if (numbers.empty() && shard.run.settings.started != whole.run.settings.started) return;
    shard.merged |= numbers.insert(shard.run.shard()).second;
  }
}

// Whether the later run tried again all that the earlier one did, wherever it did so.
bool repeats_the_work(const RunSummary& later, const RunSummary& earlier) {
  if (!later.complete || later.settings.is_a_hunt()) return false;
  if (later.is_shard() && later.shard() != earlier.shard()) return false;
  // A run that starts in the same second as a shard may be the merge of others.
  if (earlier.is_shard() && !later.is_shard() && later.settings.started == earlier.settings.started)
    return false;
  const bool table_was_cut = std::ranges::count(later.settings.selection, "--table") > 0 &&
                             later.is_shard() == earlier.is_shard() &&
                             later.settings.tables_hash != earlier.settings.tables_hash &&
                             later.planned < earlier.planned;
  return !table_was_cut && ask_the_same(later, earlier);
}

bool is_replaced(const RunOutline& earlier, std::span<const RunOutline> later_ones) {
  // A shard goes to whichever GPU is free, so one that passed says little about that GPU.
  GpuSet untried = earlier.run.is_shard() && !earlier.failed ? GpuSet() : earlier.gpus;
  // Several GPUs share a run's cases, so the one that failed might not get those cases again.
  const bool needs_its_gpu_alone = earlier.failed && untried.size() == 1 && !earlier.run.is_shard();
  for (const RunOutline& later : later_ones) {
    if (later.named || (needs_its_gpu_alone && later.gpus.size() > 1) ||
        !repeats_the_work(later.run, earlier.run))
      continue;
    std::erase_if(untried, [&](const auto& gpu) { return later.gpus.contains(gpu); });
    if (untried.empty()) return true;
  }
  return false;
}

}  // namespace

std::vector<RunSummary> standing_runs(const std::vector<FoundRun>& found) {
  std::vector<RunOutline> by_time(found.begin(), found.end());
  std::ranges::sort(by_time, started_before, &RunOutline::run);
  for (const RunOutline& each : by_time)
    if (!each.run.is_shard()) mark_shards_of(each, by_time);

  std::vector<RunSummary> runs;
  for (auto each = by_time.cbegin(); each != by_time.cend(); ++each)
    if (each->named || !(each->merged || is_replaced(*each, {each + 1, by_time.cend()})))
      runs.push_back(RunSummary::read(each->run.folder));
  std::ranges::sort(runs, goes_before);
  return runs;
}

}  // namespace cuconform
