#pragma once

#include "harness/schedule/run.hpp"

namespace cuconform {

struct ReproOptions {
  std::string target;  // a case id, a known bug's id, or the folder of a run or a reproducer
  std::string out;
  std::vector<std::string> toolkits;  // the first is investigated, and the others only tried
  bool no_shrink = false;
  double budget = 60;  // seconds
};

// Writes the folder, and prints its name. Of the run options it takes the known bugs, the input
// folders, the timeout and allow_hangs. Throws UsageError and CannotRun.
void write_repro(ReproOptions options, RunOptions run_options);

}  // namespace cuconform
