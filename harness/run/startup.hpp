#pragma once

#include <memory>

#include "harness/run/environment.hpp"
#include "harness/run/worker_process.hpp"

namespace cuconform {

// Starts `worker` and waits until its lanes have their handles. No case's time limit applies to
// that, since an old toolkit's first handle takes minutes. Throws CannotRun.
Environment start_worker(const message::Setup& setup, std::unique_ptr<WorkerProcess>& worker);

}  // namespace cuconform
