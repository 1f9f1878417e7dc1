// Declarations of the functions that a reproducer calls, since a toolkit may come without headers.
#pragma once

#include "harness/cases/record.hpp"

namespace cuconform {

// As NVIDIA's headers have them, the handle included.
std::vector<std::string> parameter_names(const Function& function);
// "const double*"
std::string type_source(const Parameter& parameter);

std::string declarations_source(const std::vector<Step>& steps);

}  // namespace cuconform
