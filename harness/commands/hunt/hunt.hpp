#pragma once

#include "harness/schedule/run.hpp"

namespace cuconform {

struct HuntOptions {
  RunOptions run;
  double seconds = 0;
  double shrink_seconds = 60;
  bool enters_known_bugs = false;
};

// One run for each toolkit. Tells the user what it found, and prints each run's folder.
RunResults hunt(const HuntOptions& options);

// For the time that it has left, and `seconds` more. The run has stored what to search.
RunResults resume_hunt(const std::filesystem::path& run_folder, const HuntOptions& options);

}  // namespace cuconform
