#pragma once

namespace cuconform {

inline constexpr auto worker_command = "worker";

// The life of a worker process: it opens one toolkit, and runs what the supervisor assigns on
// several lanes until the socket closes.
[[noreturn]] void serve_as_worker();

}  // namespace cuconform
