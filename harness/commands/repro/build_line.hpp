#pragma once

#include "harness/model/cases/record.hpp"
#include "harness/platform/toolkit/toolkit.hpp"

namespace cuconform {

// The shell command that makes `repro` from a source file, bound to this toolkit's files whatever
// LD_LIBRARY_PATH says. Without a toolkit that has the libraries, it takes those of $CUDA_HOME.
std::string build_line(std::string_view source_file, const std::vector<Step>& steps,
                       const std::optional<Toolkit>& toolkit);

}  // namespace cuconform
