#include "harness/results/compare/baselines.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "harness/model/text/counted.hpp"
#include "harness/platform/toolkit/folders.hpp"
#include "harness/results/compare/builds.hpp"
#include "harness/results/compare/comparison.hpp"
#include "harness/results/compare/thin_evidence.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

// With another seed, another few of the rows' cases fall together with pinned ones.
constexpr double share_that_a_seed_moves = 0.01;

std::string why_no_baseline(const RunSummary& run) {
  if (run.settings.is_a_hunt()) return "it is a hunt, whose cases no other run repeats";
  if (!run.complete) return "it is incomplete";
  if (run.is_shard()) return "it is only a shard";
  if (std::string why = why_too_little_ran(run); !why.empty()) return why;
  return run.counts[Verdict::pass] == 0 ? "no case passed" : "";
}

// What the baseline covers and the run does not. Empty if the run is no narrower. A case that is
// unavailable is not held against it, since releases drop routines.
std::string left_out_by(const RunSummary& run, const RunSummary& baseline) {
  // The built-in tables change from release to release, and a user's whenever it is edited.
  const bool asked_alike =
      same_selection(run, baseline) && std::ranges::count(run.selection(), "--table") == 0;
  const auto passed_over = [](const Counts& counts) {
    return counts[Verdict::skipped] + counts[Verdict::error];
  };
  std::vector<std::string> symbols;
  Index lost = 0;
  bool lost_a_symbol = false;
  for (const auto& [name, before] : baseline.symbols) {
    const Counts after = run.symbol(name) ? run.symbol(name)->counts : Counts();
    const Index covered = after.total() - passed_over(after);
    const Index fewer = asked_alike ? passed_over(after) - passed_over(before.counts)
                                    : before.counts.executed() - covered;
    if (fewer <= 0) continue;
    symbols.push_back(name);
    lost += fewer;
    lost_a_symbol |= covered == 0;
  }
  const double noise =
      asked_alike || run.settings.seed != baseline.settings.seed ? share_that_a_seed_moves : 0;
  if (lost_a_symbol ||
      static_cast<double>(lost) > noise * static_cast<double>(baseline.counts.executed()))
    return fmt::format("{} of its {} executed cases, in {}", lost, baseline.counts.executed(),
                       some_names(symbols, 3));

  const auto untimed = std::ranges::count_if(baseline.timings, [&](const auto& point) {
    return !run.timings.contains(point.first) && !run.untimed.contains(point.first);
  });
  if (asked_alike || untimed == 0) return "";
  return fmt::format("{} of its {} timing points", untimed, baseline.timings.size());
}

// Each has its link as its folder. One that is gone or damaged can still be replaced.
std::vector<RunSummary> readable_baselines(const std::filesystem::path& folder) {
  std::vector<RunSummary> baselines;
  for (const auto& link : matching(folder, {"*"})) try {
      baselines.push_back(RunSummary::read(link));
    } catch (const UsageError&) {
      continue;
    }
  return baselines;
}

// Release 0.1.0 left the tier out of the name. Such a link keeps its name, which a script may hold.
std::filesystem::path link_for(const RunSummary& run, const std::filesystem::path& folder,
                               const std::vector<RunSummary>& baselines) {
  const std::string name =
      folder_name(run.environment.gpu()) + '_' + folder_name(run.environment.toolkit());
  const auto with_tier = folder / (name + '_' + folder_name(run.settings.tier));
  const bool is_another_tiers = std::ranges::any_of(baselines, [&](const RunSummary& each) {
    return each.folder.filename() == name && each.settings.tier != run.settings.tier;
  });
  return is_symlink(folder / name) && !is_another_tiers && !is_symlink(with_tier) ? folder / name
                                                                                  : with_tier;
}

}  // namespace

std::filesystem::path promote(const std::filesystem::path& run_folder,
                              const std::filesystem::path& baselines, bool allow_narrower) {
  const RunSummary run = RunSummary::read(run_folder);
  if (const std::string why = why_no_baseline(run); !why.empty())
    throw UsageError(fmt::format("{} cannot be a baseline: {}", run_folder.string(), why));
  const std::vector<RunSummary> present = readable_baselines(baselines);
  if (const RunSummary* before = baseline_for(run, present);
      before != nullptr && before->settings.tier == run.settings.tier && !allow_narrower)
    if (const std::string lost = left_out_by(run, *before); !lost.empty())
      throw UsageError(
          fmt::format("{} covers less than the baseline {}, and leaves out {}. If that is what you "
                      "want, add --allow-narrower.",
                      run_folder.string(), before->folder.string(), lost));

  const auto partial = baselines / fmt::format(".{}.partial", getpid());
  try {
    create_directories(baselines);
    auto link = link_for(run, baselines, present);
    // Relative, so that the root can be moved with its baselines.
    create_directory_symlink(relative(run.folder, baselines), partial);
    rename(partial, link);
    return link;
  } catch (const std::filesystem::filesystem_error& error) {
    std::remove(partial.c_str());
    throw CannotRun(
        fmt::format("cannot write in {}: {}", baselines.string(), error.code().message()));
  }
}

const RunSummary* baseline_for(const RunSummary& run, const std::vector<RunSummary>& baselines) {
  const auto fits_worse = [&](const RunSummary& a, const RunSummary& b) {
    if ((a.environment.gpu() == run.environment.gpu()) !=
        (b.environment.gpu() == run.environment.gpu()))
      return b.environment.gpu() == run.environment.gpu();
    // Before the toolkit, so that promoting a run of one tier takes no other tier's baseline away.
    if ((a.settings.tier == run.settings.tier) != (b.settings.tier == run.settings.tier))
      return b.settings.tier == run.settings.tier;
    if (a.settings.tier != b.settings.tier && a.counts.total() != b.counts.total())
      return a.counts.total() < b.counts.total();
    if (a.environment.toolkit() != b.environment.toolkit()) {
      const bool a_is_older = version_before(a.environment.toolkit(), b.environment.toolkit());
      // The later of the two is the better, unless it is later than the run's.
      return a_is_older !=
             version_before(run.environment.toolkit(), (a_is_older ? b : a).environment.toolkit());
    }
    if (same_selection(a, run) != same_selection(b, run)) return same_selection(b, run);
    const bool b_is_its_build = build_differences(b, run).empty();
    if (build_differences(a, run).empty() != b_is_its_build) return b_is_its_build;
    return started_before(a, b);
  };
  const RunSummary* best = nullptr;
  for (const RunSummary& baseline : baselines)
    if (baseline.environment.control() == run.environment.control() &&
        (!best || fits_worse(*best, baseline)))
      best = &baseline;
  return best;
}

const RunSummary* baseline_for(const RunSettings& settings, const Environment& environment,
                               const std::vector<RunSummary>& baselines) {
  return baseline_for({.settings = settings, .environment = environment}, baselines);
}

}  // namespace cuconform
