#pragma once

#include "reference/check.hpp"
#include "reference/device/evaluator.hpp"

namespace cuconform {

// That of the batch's worst member, as score() would give it on the host. It holds every member to
// the check, whatever its conditions, so only a pass is a verdict, and the host must judge the
// rest. Its steps are the first of those that a rehearsal takes. Throws NeedsTheHost.
Score score_on_device(const Check& check, Type type, DeviceAlgebra& algebra,
                      const DeviceEvaluator::Loader& load);

}  // namespace cuconform
