#include "harness/compare/baselines.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "harness/compare/comparison.hpp"
#include "harness/store/run_folder.hpp"

namespace cuconform {

std::filesystem::path promote(const std::filesystem::path& run_folder,
                              const std::filesystem::path& baselines) {
  const SavedRun run = SavedRun::read(run_folder);
  if (!run.complete || run.is_shard())
    throw UsageError(fmt::format("{} is {}, so it cannot be a baseline", run_folder.string(),
                                 run.complete ? "only a shard" : "incomplete"));
  auto link = baselines / (folder_name(run.gpu) + '_' + folder_name(run.toolkit));
  const auto partial = baselines / fmt::format(".{}.partial", getpid());
  try {
    create_directories(baselines);
    // Relative, so that the root can be moved with its baselines.
    create_directory_symlink(relative(run.folder, baselines), partial);
    rename(partial, link);
  } catch (const std::filesystem::filesystem_error& error) {
    std::remove(partial.c_str());
    throw CannotRun(fmt::format("cannot write {}: {}", link.string(), error.code().message()));
  }
  return link;
}

const SavedRun* baseline_for(const SavedRun& run, const std::vector<SavedRun>& baselines) {
  const auto fits_worse = [&](const SavedRun& a, const SavedRun& b) {
    if ((a.gpu == run.gpu) != (b.gpu == run.gpu)) return b.gpu == run.gpu;
    if (a.toolkit != b.toolkit) {
      const bool a_is_older = version_before(a.toolkit, b.toolkit);
      // The later of the two is the better, unless it is later than the run's.
      return a_is_older != version_before(run.toolkit, (a_is_older ? b : a).toolkit);
    }
    if ((a.tier == run.tier) != (b.tier == run.tier)) return b.tier == run.tier;
    if (same_selection(a, run) != same_selection(b, run)) return same_selection(b, run);
    return started_before(a, b);
  };
  const SavedRun* best = nullptr;
  for (const SavedRun& baseline : baselines)
    if (baseline.control == run.control && (!best || fits_worse(*best, baseline))) best = &baseline;
  return best;
}

}  // namespace cuconform
