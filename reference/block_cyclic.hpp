// The window of a matrix that is distributed over several devices, for checks.
#pragma once

#include "reference/expression.hpp"
#include "reference/portable/block_cyclic.hpp"

namespace cuconform {

using portable::BlockCyclic;

Expression window_of(const Expression& parts, const BlockCyclic& layout);
Expression around_window(const Expression& parts, const BlockCyclic& layout, Part part);

}  // namespace cuconform
