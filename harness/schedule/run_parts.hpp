// The steps that a run of a selection and a hunt have in common.
#pragma once

#include "harness/schedule/run.hpp"
#include "harness/schedule/supervisor.hpp"

namespace cuconform {

// Absolute, and checked before the run, so that a typing mistake does not cost a night.
std::string writable_junit_path(const std::string& file);
void write_junit(const std::string& file, RunResults& results);

// All but the toolkit, the timeout and the start.
RunSettings settings_for(const RunOptions& options, const Selection& selection,
                         const KnownBugs& known);

message::Setup worker_setup(const RunSettings& settings, int jobs, NamedInputs inputs);
// Only the supervisor's workers get a log, because CUPTI would disturb the timing rounds.
message::Setup with_kernel_log(message::Setup setup, bool wanted);

// "CUDA 13.0 on NVIDIA H100, driver 580.178.04; 16 lanes"
std::string label_with_lanes(const Supervisor& supervisor);
std::string node_name();

// For a run that is resumed. Throws CannotRun unless the environment is the same.
void take_over(const Supervisor& supervisor, const RunSummary& run);

// Says why, and carries on, if `write` throws CannotRun.
bool try_to(const std::function<void()>& write);

}  // namespace cuconform
