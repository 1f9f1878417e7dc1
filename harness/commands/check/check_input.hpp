// The `check` command: a user's own matrices under the guards and checks of a run.
#pragma once

#include "harness/schedule/run.hpp"

namespace cuconform {

struct CheckOptions {
  std::string target;             // a symbol or an operation, optionally with "/axis=value,..."
  std::vector<std::string> axes;  // more of those
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;  // if any, they are judged, and nothing is run
  bool json = false;
};

// Throws UsageError, also if the input is outside the contract and there is nothing to run.
ExitStatus check_input(const CheckOptions& options, RunOptions run_options);

}  // namespace cuconform
