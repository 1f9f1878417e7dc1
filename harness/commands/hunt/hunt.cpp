#include "harness/commands/hunt/hunt.hpp"

#include <fmt/format.h>

#include "harness/commands/hunt/hunt_file.hpp"
#include "harness/commands/hunt/search.hpp"
#include "harness/commands/hunt/summary.hpp"
#include "harness/results/store/kernel_log.hpp"
#include "harness/results/store/run_folder.hpp"
#include "harness/schedule/retrial.hpp"
#include "harness/schedule/run_parts.hpp"
#include "harness/schedule/signals.hpp"

namespace cuconform {
namespace {

// Between two stretches, the cases that need the GPU to themselves are run.
constexpr double seconds_of_a_stretch = 10;

Selection selection_to_start_from(SelectionOptions options, const KnownBugs& known) {
  options.shard.clear();
  options.timing = false;
  options.pinned = false;
  return {std::move(options), known};
}

RunSettings settings_of_a_hunt(const RunOptions& options, const Selection& selection,
                               const KnownBugs& known) {
  RunSettings settings = settings_for(options, selection, known);
  std::vector<std::string>& words = settings.selection;
  std::erase(words, "--no-timing");
  words.insert(words.begin(), {"--tier", std::exchange(settings.tier, hunt_tier)});
  settings.explores = true;
  if (const std::string& shard = options.selection.shard; !shard.empty()) {
    settings.shard = shard_named(shard);
    words.insert(words.end(), {"--shard", shard});
  }
  return settings;
}

// A hunt on one toolkit, in a run whose lock this process holds.
struct OpenHunt {
  void search(CaseStore& store) {
    const RunSettings& settings = store.settings();
    const auto& log = supervisor.setup().kernel_log;
    if (log && !log->record().gaps.empty())
      say(fmt::format("The search cannot look for new kernels: {}.", *log->record().gaps.begin()));
    Search search(starts, {known.bugs, store.environment().platform(), file.enters_known_bugs},
                  log.get(), Random(settings.seed, settings.shard.number, store.planned()),
                  supervisor.setup().lanes * supervisor.setup().workers);
    store.for_each_result(
        [&](const CaseResult& result) { search.learn(0, CaseId::parse(result.id), result); });

    const Deadline deadline(file.seconds - file.searched);
    Progress progress = Progress::for_seconds(deadline.seconds_left(), settings.strict);
    const auto note_the_time = [&] { file.searched = file.seconds - deadline.seconds_left(); };
    try {
      do {
        search.go_on_for(std::min(deadline.seconds_left(), seconds_of_a_stretch));
        supervisor.run(store, timeout, progress, &search);
        store.commit();
        note_the_time();
        file.write(folder);
      } while (!deadline.passed() && !search.has_run_dry());
    } catch (const CannotRun&) {
      note_the_time();
      throw;
    }
    if (search.has_run_dry())
      say("The search ends early. All the cases that are left are unavailable, lie in a known bug, "
          "or are of a family that hung.");
  }

  void carry_out(RunResults& results) {
    std::optional<std::vector<Cause>> causes;
    {
      CaseStore store(folder);
      try_to([&] {
        store.add_node(node_name(), supervisor.gpus());
        store.commit();
        RunSummary::of(store).write();
        search(store);
        auto worker = supervisor.release_worker();
        causes = find_causes(store, known, timeout, options.shrink_seconds);
        retry_findings(store, supervisor.setup(), worker, timeout, options.run.retry_seconds);
      });
      try_to([&] { store.commit(); });
      file.causes = causes ? *std::move(causes) : find_causes(store, known, timeout, 0);
    }
    results.output_failed |= !try_to([&] { file.write(folder); });
    conclude_run(folder, results, [&](const RunSummary& summary) {
      return hunt_summary(summary, file, known.bugs);
    });
  }

  std::filesystem::path folder;
  HuntFile file;
  const HuntOptions& options;
  const KnownBugs& known;
  const StartingCases& starts;
  Supervisor& supervisor;
  double timeout;
};

void start_hunt(RunSettings settings, Tier tier, const HuntOptions& options, const KnownBugs& known,
                const StartingCases& starts, RunResults& results) {
  Supervisor supervisor(with_kernel_log(worker_setup(settings, options.run.jobs, {}), true), known);
  supervisor.use_every_gpu(most_cases_in_a_table, options.run.jobs);
  say(label_with_lanes(supervisor));
  const Environment& environment = supervisor.environment();
  // A hang must not cost a hunt as long as it may cost a night.
  settings.timeout_seconds =
      options.run.timeout > 0
          ? options.run.timeout
          : default_timeout(tier == Tier::nightly ? Tier::quick : tier, environment);
  settings.started = utc_now();

  const auto folder = create_run_folder(options.run.out, environment, settings.started);
  const RunLock lock(folder);
  const HuntFile file{options.run.selection, options.enters_known_bugs, options.seconds};
  try {
    file.write(folder);
    if (const auto& log = supervisor.setup().kernel_log) log->keep_in(folder);
    CaseStore::create(folder, settings, environment, [](const auto& /*add*/) {});
  } catch (const CannotRun&) {
    remove_all(folder);
    throw;
  }
  OpenHunt{folder, file, options, known, starts, supervisor, settings.timeout_seconds}.carry_out(
      results);
}

}  // namespace

RunResults hunt(const HuntOptions& options) {
  const KnownBugs known(bug_folders(options.run.known_bugs));
  const Selection selection = selection_to_start_from(options.run.selection, known);
  RunSettings settings = settings_of_a_hunt(options.run, selection, known);
  const auto toolkits = resolve_toolkits(options.run.toolkits);
  const StartingCases starts(selection, Random(settings.seed, settings.shard.number, 0));

  catch_signals();
  RunResults results;
  for (const std::string& toolkit : toolkits) {
    settings.toolkit = toolkit;
    try {
      stop_if_asked();
      start_hunt(settings, selection.tier(), options, known, starts, results);
    } catch (const CannotRun& error) {
      say(fmt::format("cuconform: cannot run {}: {}", toolkit, error.what()));
      results.not_started.emplace_back(toolkit, error.what());
    }
  }
  write_junit(settings.junit, results);
  return results;
}

RunResults resume_hunt(const std::filesystem::path& run_folder, const HuntOptions& options) {
  const RunSummary before = RunSummary::of(CaseStore(run_folder));
  const RunSettings& settings = before.settings;
  if (!settings.is_a_hunt())
    throw UsageError(
        fmt::format("{} is not a hunt; use `run --resume` for it", run_folder.string()));
  if (settings.shard.number == 0)
    throw UsageError(fmt::format("{} was merged; go on with its shards, and merge them again",
                                 run_folder.string()));
  const std::string junit =
      writable_junit_path(options.run.junit.empty() ? settings.junit : options.run.junit);
  const RunLock lock(run_folder);
  HuntFile file = HuntFile::read(run_folder);
  file.seconds = std::max(file.seconds, file.searched) + options.seconds;
  file.selection.seed = settings.seed;
  const KnownBugs known(bug_folders(settings.site_bug_folders));
  const Selection selection = selection_to_start_from(file.selection, known);
  const StartingCases starts(selection, Random(settings.seed, settings.shard.number, 0));

  catch_signals();
  Supervisor supervisor(with_kernel_log(worker_setup(settings, options.run.jobs, {}), true), known);
  take_over(supervisor, before);
  supervisor.use_every_gpu(most_cases_in_a_table, options.run.jobs);
  say(fmt::format("{}; {:.0f} s of the search are left", label_with_lanes(supervisor),
                  file.seconds - file.searched));
  const double timeout = options.run.timeout > 0 ? options.run.timeout : settings.timeout_seconds;
  RunResults results;
  OpenHunt{run_folder, file, options, known, starts, supervisor, timeout}.carry_out(results);
  write_junit(junit, results);
  return results;
}

}  // namespace cuconform
