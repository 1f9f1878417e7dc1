#pragma once

#include <filesystem>

#include "harness/model/cases/record.hpp"

namespace cuconform {

inline constexpr auto report_file = "REPORT.md";
inline constexpr auto draft_file = "known-bug.json";

// Makes the folder. Throws UsageError if a file of the user's own, such as A.npy, would be
// overwritten.
void require_repro_folder(const std::filesystem::path& folder, const Record& record);
// Removes what an earlier reproducer left, so that none of it is sent along by mistake.
void clear_repro_folder(const std::filesystem::path& folder);
std::vector<std::string> files_in(const std::filesystem::path& folder);

// Completes a stored reproducer, which lacks what all of them share, in a new folder. Throws
// UsageError.
void copy_reproducer(const std::filesystem::path& stored, const std::filesystem::path& folder);

struct ProgramRun {
  int status = 0;
  std::string output;
};

ProgramRun run_in(const std::filesystem::path& folder, const std::string& shell_command);
// Goes before a command. It allows for loading the libraries, on top of a case's timeout.
std::string time_limited(double timeout_seconds);
// As a user would. The program is removed afterwards.
ProgramRun build_and_run(const std::filesystem::path& folder, const std::string& build_line,
                         double timeout_seconds);

}  // namespace cuconform
