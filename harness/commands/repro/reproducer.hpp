#pragma once

#include <filesystem>

#include "harness/commands/repro/build_line.hpp"

namespace cuconform {

struct ReproducerOptions {
  std::string title;
  std::optional<Toolkit> toolkit;
  // For a fault that shows only sometimes, or only beside other threads.
  Index tries = 1;
  int threads = 1;
  double time_limit = 0;  // for a hang, in seconds
  bool judges_workspace_sizes = false;
};

// Writes repro.cpp, check.hpp and the inputs as .npy. Throws CannotRun.
BuildLines write_reproducer(const Record& record, const ReproducerOptions& options,
                            const std::filesystem::path& folder);

}  // namespace cuconform
