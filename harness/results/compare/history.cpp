#include "harness/results/compare/history.hpp"

#include <fmt/format.h>

#include <mutex>
#include <numeric>
#include <span>

#include "harness/model/parallel.hpp"
#include "harness/model/text/names.hpp"
#include "harness/platform/resources.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

struct Observation {
  std::size_t run;
  std::string_view verdict;
  int measurement = -1;  // its place in the track's, if it was timed
};

struct Measurement {
  GpuState gpu;
  HostState host;
  std::size_t first_sample;
  std::size_t samples;
};

// In a few arrays: a small block kept for each time would scatter the next runs over the heap, and
// reading them would take twice as long.
struct Track {
  std::string_view kind;
  bool wanted;
  std::vector<Observation> observations;
  std::vector<Measurement> measurements;
  std::vector<double> samples_us;

  void time_last_observation(const Timing& timing) {
    observations.back().measurement = static_cast<int>(measurements.size());
    measurements.push_back({timing.gpu, timing.host, samples_us.size(), timing.samples_us.size()});
    samples_us.insert(samples_us.end(), timing.samples_us.begin(), timing.samples_us.end());
  }

  std::optional<Timing> timing_of(const Observation& observation) const {
    if (observation.measurement < 0) return std::nullopt;
    const auto& [gpu, host, first, count] = measurements[observation.measurement];
    const auto samples = std::span(samples_us).subspan(first, count);
    return Timing{.samples_us = {samples.begin(), samples.end()}, .gpu = gpu, .host = host};
  }
};

std::string_view result_of_run(const RunSummary& run) {
  const auto fails = [&](const Finding& each) {
    return fails_the_run(each.verdict, run.settings.strict);
  };
  if (std::ranges::any_of(run.findings, fails)) return "failed";
  return run.complete ? "nothing new" : "incomplete";
}

// Keeps of each run only what is asked for, since a thousand whole ones are a gigabyte.
class Observations {
 public:
  explicit Observations(const HistoryOptions& options) : options_(options) {}

  // From any thread, and in any order.
  void add(const RunSummary& run) {
    const std::scoped_lock lock(mutex_);
    Tracks& of_tier = tracks_[{run.environment.gpu(), run.settings.tier}];
    Tracks& of_gpu = tracks_[{run.environment.gpu(), ""}];
    note(of_tier, "runs", "", "", result_of_run(run));
    for (const auto& [name, symbol] : run.symbols)
      note(of_tier, "symbol", name, symbol.family, name_of(worst_verdict(symbol.counts)));
    for (const auto& [bug, state] : run.known_bugs)
      if (state != "not-run")
        note(of_gpu, "bug", bug, "", state == "present" ? "present" : "absent");
    const auto family = [&](const std::string& id) {
      const SymbolSummary* symbol = run.symbol(id.substr(0, id.find('/')));
      return symbol ? symbol->family : "";
    };
    for (const auto& [id, timing] : run.timings)
      if (Track* track = note(of_gpu, "timing", id, family(id), "pass"))
        track->time_last_observation(timing);
    for (const auto& [id, verdict] : run.untimed)
      note(of_gpu, "timing", id, family(id), name_of(verdict));
    runs_.push_back({run.folder, {.started = run.settings.started}, run.environment});
  }

  std::vector<Timeline> timelines() {
    std::vector<std::size_t> order(runs_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, goes_before, [&](std::size_t run) -> auto& { return runs_[run]; });
    std::vector<std::size_t> rank(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

    std::vector<Timeline> timelines;
    for (auto& [where, tracks] : tracks_)
      for (auto& [name, track] : tracks) {
        if (!track.wanted) continue;
        std::ranges::sort(track.observations, {},
                          [&](const Observation& each) { return rank[each.run]; });
        Timeline timeline{track.kind, name, where.first, where.second, periods(track)};
        if (!options_.filters.empty() || name.empty() || timeline.first_change())
          timelines.push_back(std::move(timeline));
      }
    std::ranges::sort(timelines, {}, [](const Timeline& each) {
      return std::tie(each.name, each.gpu, each.tier);
    });
    return timelines;
  }

 private:
  using Tracks = std::unordered_map<std::string, Track>;

  // Null if the track is not wanted.
  Track* note(Tracks& tracks, std::string_view kind, const std::string& name,
              const std::string& family, std::string_view verdict) {
    auto found = tracks.find(name);
    if (found == tracks.end()) {
      const auto matches = [&](const std::string& glob) {
        return !name.empty() && (glob_matches(glob, name) || same_name(glob, family) ||
                                 glob_matches(glob, name.substr(0, name.find('/'))));
      };
      const bool wanted =
          options_.filters.empty() || std::ranges::any_of(options_.filters, matches);
      found = tracks.emplace(name, Track{kind, wanted}).first;
    }
    Track& track = found->second;
    if (!track.wanted) return nullptr;
    track.observations.push_back({runs_.size(), verdict});
    return &track;
  }

  // A time is held against the first since the last change, so that a slow creep shows too.
  std::string change_in_time(std::optional<Timing>& reference, const Timing& timing) const {
    if (!reference) reference = timing;
    // It is the same for most, and this is the cheaper way to tell.
    const double ratio = median(timing.samples_us) / median(reference->samples_us);
    const SpeedChange change = std::max(ratio, 1 / ratio) < 1 + options_.tolerance.percent / 200
                                   ? SpeedChange{Speed::same}
                                   : change_in_speed(*reference, timing, options_.tolerance);
    const bool changed = change.speed == Speed::slower || change.speed == Speed::faster;
    // A disturbed time would widen the tolerance for all that follow.
    if (changed || reference->gpu.busy || reference->gpu.throttled) reference = timing;
    return changed ? fmt::format("{}, {}", change.name(), change.text()) : "";
  }

  std::vector<Period> periods(const Track& track) const {
    std::vector<Period> found;
    std::vector<std::vector<double>> times;
    std::map<std::string_view, std::optional<Timing>> references;  // by processor
    for (const Observation& observation : track.observations) {
      const RunSummary& run = runs_[observation.run];
      const std::string_view verdict = observation.verdict;
      const std::optional<Timing> timing = track.timing_of(observation);
      std::string change =
          timing ? change_in_time(references[run.environment.processor()], *timing) : "";
      if (!found.empty() && found.back().verdict != verdict)
        change = fmt::format("{} to {}", found.back().verdict, verdict);
      if (found.empty() || !change.empty() || options_.each_run ||
          found.back().toolkit != run.environment.toolkit() ||
          found.back().driver != run.environment.driver()) {
        found.push_back({run.environment.toolkit(), run.environment.driver(), run.settings.started,
                         "", 0, std::string(verdict), 0, change});
        times.emplace_back();
      }
      found.back().last = run.settings.started;
      ++found.back().runs;
      if (timing) times.back().push_back(median(timing->samples_us));
    }
    for (std::size_t i = 0; i < found.size(); ++i)
      if (!times[i].empty()) found[i].microseconds = median(times[i]);
    return found;
  }

  const HistoryOptions& options_;
  std::mutex mutex_;
  std::vector<RunSummary> runs_;
  std::map<std::pair<std::string, std::string>, Tracks> tracks_;  // by GPU and tier
};

void read_runs(const std::vector<FoundRun>& found, Observations& observations) {
  const std::size_t threads = Resources::of_this_process().default_lanes();
  for_each_in_parallel(found.size(), threads, [&](std::size_t i) {
    const RunSummary run =
        RunSummary::read(found[i].folder, RunSummary::Detail::without_single_cases);
    // A shard has only some of a symbol's cases; the merged run speaks for it.
    if (found[i].named || !run.is_shard()) observations.add(run);
  });
}

}  // namespace

const Period* Timeline::first_change() const {
  const auto found =
      std::ranges::find_if(periods, [](const Period& each) { return !each.change.empty(); });
  return found == periods.end() ? nullptr : &*found;
}

std::vector<Timeline> history(const HistoryOptions& options) {
  Observations observations(options);
  read_runs(find_runs({options.root}), observations);
  std::vector<Timeline> timelines = observations.timelines();
  if (timelines.empty() && options.filters.empty())
    throw UsageError(options.root + " holds only shards; merge them first");
  if (timelines.empty())
    throw UsageError(
        fmt::format("no run in {} has a symbol, family, bug or timing point that matches {}",
                    options.root, fmt::join(options.filters, " or ")));
  return timelines;
}

}  // namespace cuconform
