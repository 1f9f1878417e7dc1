// What cuBLAS and cuBLASLt share in reading a program's calls.
#pragma once

#include "harness/commands/audit/live_calls.hpp"
#include "suites/cublas/product_types.hpp"

namespace cuconform {

// Makes the handle's math mode an axis, or else a part of the compute type under this key.
void take_math(Facts& live, CaseId& id, const char* compute_type);
std::optional<InexactMode> inexact_mode_of(const CaseId& id);
std::optional<CaseId> grid_of_a_product(const CaseId& id);

inline Index workspace_in_mib(Index bytes) { return std::clamp<Index>(bytes >> 20, 0, 1024); }

}  // namespace cuconform
