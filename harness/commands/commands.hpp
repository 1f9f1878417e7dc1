// Each adds its options to a subcommand, and gives what to do once they are parsed. It is defined
// in command.cpp of its own folder.
#pragma once

#include "harness/commands/options.hpp"

namespace cuconform {

using Action = std::function<ExitStatus()>;

Action doctor_command(CLI::App& command);
Action list_command(CLI::App& command);
Action run_command(CLI::App& command);
Action bench_command(CLI::App& command);
Action selftest_command(CLI::App& command);
Action audit_command(CLI::App& command);
Action check_command(CLI::App& command);
Action hunt_command(CLI::App& command);
Action repro_command(CLI::App& command);
Action coverage_command(CLI::App& command);
Action bugs_command(CLI::App& command);
Action show_command(CLI::App& command);
Action export_command(CLI::App& command);
Action compare_command(CLI::App& command);
Action history_command(CLI::App& command);
Action report_command(CLI::App& command);
Action merge_command(CLI::App& command);
Action accept_command(CLI::App& command);
Action promote_command(CLI::App& command);

}  // namespace cuconform
