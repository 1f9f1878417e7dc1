#pragma once

#include "harness/platform/toolkit/toolkit.hpp"

namespace cuconform {

// The libcupti with which to watch this toolkit's kernels. Throws CannotRun, with a clause that
// says why there is none.
std::string cupti_of(const Toolkit& toolkit, bool predates_gpu);

}  // namespace cuconform
