#pragma once

#include "harness/cases/record.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace cuconform {

// The shell command that makes `repro` from repro.cpp, bound to this toolkit's files whatever
// LD_LIBRARY_PATH says. Without a toolkit that has the libraries, it takes those of $CUDA_HOME.
std::string build_line(const std::vector<Step>& steps, const std::optional<Toolkit>& toolkit);

}  // namespace cuconform
