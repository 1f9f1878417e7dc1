#pragma once

#include <ostream>

#include "harness/schedule/run.hpp"

namespace cuconform {

// Plants faults in the host control's results for each selected symbol, and says which were caught.
ExitStatus selftest(const RunOptions& options, bool on_the_gpu, bool as_json, std::ostream& out);

}  // namespace cuconform
