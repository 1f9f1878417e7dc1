// How a case asks cublasLtMatmulAlgoGetHeuristic for an algorithm.
#pragma once

#include "suites/cublas/lt/descriptors.hpp"
#include "suites/cublas/product.hpp"

namespace cuconform {

inline AxisOf<Index> alignment_axis(std::string_view name) {
  return choice_axis<Index>(name, {"unset", "1", "2", "4", "8", "16", "32", "64", "128", "256"});
}

namespace axis {
inline const auto workspace_mib = number_axis("workspace", 32, 0, 1024);
// Which of the heuristic's algorithms, from 1. 0 leaves the choice to the routine.
inline const auto offer = number_axis("offer", 0, 0, 64);
inline const auto requested = number_axis("requested", 64, 1, 128);
// The most that the heuristic is promised of each matrix, in bytes.
inline const std::array align{alignment_axis("align_a"), alignment_axis("align_b"),
                              alignment_axis("align_c"), alignment_axis("align_d")};
}  // namespace axis

const char* objection_to_the_request(const CaseId& id);

using Preferences = Object<cublasLtMatmulPreference_t>;

// `alignments` are those that A, B, C and D really have, in bytes.
Preferences new_preferences(Case& c, const std::array<Index, 4>& alignments);
// Calls the heuristic, and gives the algorithm that `offer` names.
Argument offered_algorithm(Case& c, MatmulDescriptor operation,
                           const std::array<LayoutDescriptor, 4>& layouts, Preferences wishes);

}  // namespace cuconform
