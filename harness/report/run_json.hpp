#pragma once

#include "harness/triage/summary.hpp"

namespace cuconform {

// The text of run.json.
std::string run_json(const Summary& summary);

}  // namespace cuconform
