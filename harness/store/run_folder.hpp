#pragma once

#include <filesystem>

#include "harness/run/environment.hpp"

namespace cuconform {

// "2026-12-25T09:30:00Z"
std::string utc_now();

// A new ROOT/<gpu>/<driver>/<toolkit>/<time>; two runs never get the same one.
std::filesystem::path create_run_folder(const std::filesystem::path& root,
                                        const Environment& environment, const std::string& time);

// A reader sees the old content or the new, whatever happens. Throws CannotRun.
void replace_file(const std::filesystem::path& file, std::string_view content);

// Keeps a second process from adding to the same run.
class RunLock {
 public:
  explicit RunLock(const std::filesystem::path& run_folder);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

 private:
  int file_;
};

}  // namespace cuconform
