// The exports that compute nothing, as suites/not_compute.json lists them.
#pragma once

#include <string>
#include <vector>

namespace cuconform {

std::vector<std::string> not_compute_globs();
bool is_compute_symbol(const std::string& name, const std::vector<std::string>& not_compute);

}  // namespace cuconform
