#pragma once

#include <functional>

namespace cuconform {

// Restores the inputs, makes the call, and gives the seconds of the call alone; NaN if it failed.
using TimedCall = std::function<double()>;

// In seconds: the least of a few calls after a warm-up, since noise only ever adds. No call follows
// one that failed, and the result is then NaN. For one thread at a time.
double fastest_call(const TimedCall& call);

}  // namespace cuconform
