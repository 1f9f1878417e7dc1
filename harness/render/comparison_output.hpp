#pragma once

#include "harness/model/text/counted.hpp"
#include "harness/results/compare/comparison.hpp"

namespace cuconform {

// Unless `all` is set, it is cut to one screen, and counts what it leaves out.
std::string comparison_text(const Comparison& comparison, const std::vector<KnownBug>& bugs,
                            bool all);
std::string comparison_json(const Comparison& comparison, const std::vector<KnownBug>& bugs);

// "3 slower, 0 faster, 12 unsure, 480 same"
std::string speed_counts_text(const Comparison& comparison);
}  // namespace cuconform
