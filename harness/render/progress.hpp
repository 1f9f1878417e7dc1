#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "harness/results/store/case_store.hpp"

namespace cuconform {

// A line on standard error, clear of the progress bar. A full disk or a closed pipe there is no
// reason to stop a run.
void say(const std::string& line);

// Enough of the times of some cases to tell how much they differ.
struct CaseTimes {
  void add(double seconds) {
    sum += seconds;
    sum_of_squares += seconds * seconds;
  }

  double sum = 0;
  double sum_of_squares = 0;
};

// What the counts of a run's verdicts do not tell.
struct Activity {
  CaseTimes finished;  // since the run was started or resumed
  Index alone = 0;     // cases that need the GPU to themselves, and have no verdict yet
  std::string longest_running;
  double longest_seconds = 0;
};

struct RunState {
  Index planned = 0;
  Index done = 0;
  Index failing = 0;
  Index already_done = 0;  // when the run was resumed
  double elapsed = 0;      // since then
  Activity activity;
};

// With the width of a terminal it fits that, and has a bar if there is room.
std::string progress_line(const RunState& run, std::size_t width = 0);

// A bar on a terminal; elsewhere, a plain line now and then.
class Progress {
 public:
  Progress(Index planned, Index already_done, bool strict)
      : planned_(planned), already_done_(already_done), strict_(strict) {}

  // For a search, which has a time and no plan.
  static Progress for_seconds(double seconds, bool strict);

  void show(const Counts& counts, const Activity& activity);

 private:
  using Clock = std::chrono::steady_clock;
  Index planned_;
  Index already_done_;
  bool strict_;
  std::optional<double> seconds_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_line_ = start_;
};

}  // namespace cuconform
