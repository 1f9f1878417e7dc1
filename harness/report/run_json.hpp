#pragma once

#include "harness/triage/summary.hpp"

namespace cuconform {

// Throws CannotRun.
void write_run_json(const std::filesystem::path& run_folder, const Summary& summary);

}  // namespace cuconform
