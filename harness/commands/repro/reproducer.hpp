#pragma once

#include <filesystem>
#include <set>

#include "harness/commands/repro/build_line.hpp"
#include "harness/commands/repro/standalone.hpp"

namespace cuconform {

struct ReproducerOptions {
  std::string title;
  std::optional<Toolkit> toolkit;
  // For a fault that shows only sometimes, or only beside other threads.
  Index tries = 1;
  int threads = 1;
  double time_limit = 0;  // for a hang, in seconds
  bool judges_workspace_sizes = false;
  std::set<std::string> judges_settings;  // of the handle, by their names
  std::vector<Record> earlier_calls;      // of a sequence
};

struct Reproducer {
  std::string calls;  // as plain C
  Standalone standalone;
  std::string build_line;  // of standalone.cpp, for the toolkit at hand
};

// Writes repro.cpp, check.hpp, the inputs as .npy, and all of them as standalone.cpp. Throws
// CannotRun.
Reproducer write_reproducer(const Record& record, const ReproducerOptions& options,
                            const std::filesystem::path& folder);

}  // namespace cuconform
