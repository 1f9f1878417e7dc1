#pragma once

#include <optional>

#include "harness/model/outcome.hpp"
#include "harness/platform/gpu.hpp"

namespace cuconform {

// Repeats a call that has been made before, and fails if the GPU's free memory keeps falling.
// `call` waits for its stream, and is false if it failed.
std::optional<Failure> search_for_a_leak(const GpuContext& gpu, const std::function<bool()>& call);

}  // namespace cuconform
