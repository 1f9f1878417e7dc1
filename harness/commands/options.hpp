// The options that several commands, or both programs, share.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "harness/results/compare/comparison.hpp"
#include "harness/schedule/run.hpp"

namespace cuconform {

// Given once for each value, so that a stray word is an error and not another value.
CLI::Option* add_repeated(CLI::App& command, const std::string& name,
                          std::vector<std::string>& values, const std::string& type,
                          const std::string& help);
// `choose` gets the position of the name.
CLI::Option* add_choice(CLI::App& command, const std::string& name,
                        const std::vector<std::string_view>& names,
                        const std::function<void(std::size_t)>& choose, const std::string& help);

void add_known_bugs(CLI::App& command, std::vector<std::string>& folders);
CLI::Option* add_workload(CLI::App& command, std::string& file, const std::string& help);
void add_timeout(CLI::App& command, RunOptions& options);
void add_allow_hangs(CLI::App& command, RunOptions& options);
// With --workload, which replaces a tier, and --known-bugs, whose pinned cases are part of one.
void add_tier_and_seed(CLI::App& command, RunOptions& options);
void add_run_options(CLI::App& command, RunOptions& options);
void add_input_folders(CLI::App& command, RunOptions& options);
void add_selection(CLI::App& command, RunOptions& options);
void add_timing(CLI::App& command, RunOptions& options);
void add_tolerance(CLI::App& command, Tolerance& tolerance);
void add_thresholds(CLI::App& command, Thresholds& thresholds);
const CLI::Option* add_json_flag(CLI::App& command);

// The exit status, if the command line is wrong or only asked for help.
std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv);

// Serves as a worker if that is what the process is, and turns exceptions into exit statuses.
int program_main(int (*program)(int, char**), int argc, char** argv);

}  // namespace cuconform
