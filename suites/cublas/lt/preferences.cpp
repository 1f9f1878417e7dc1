#include "suites/cublas/lt/preferences.hpp"

namespace cuconform {
namespace {

constexpr Index assumed_alignment = 256;

std::optional<Index> promised_alignment(const CaseId& id, std::size_t matrix) {
  const Index choice = id[axis::align.at(matrix)];
  return choice == 0 ? std::nullopt : std::optional(Index{1} << (choice - 1));
}

}  // namespace

const char* objection_to_the_request(const CaseId& id) {
  if (id[axis::offer] > id[axis::requested]) return "offer= must not be greater than requested=";
  const ProductTypes types = product_types(id);
  const std::array of_matrix{types.a, types.b, types.c, types.d};
  bool has_wishes = id[axis::requested] != axis::requested.default_value;
  for (std::size_t i = 0; i < of_matrix.size(); ++i) {
    const auto promised = promised_alignment(id, i);
    has_wishes = has_wishes || promised;
    if (promised && *promised < std::max<Index>(size_of(of_matrix[i]), is_integer(types.a) ? 4 : 1))
      return "an alignment must be at least the size of an element, and 4 with 8-bit integers";
  }
  return has_wishes && id[axis::offer] == 0
             ? "requested= and align_a= to align_d= are for the heuristic, so offer must be at "
               "least 1"
             : nullptr;
}

Preferences new_preferences(Case& c, const std::array<Index, 4>& alignments) {
  const auto wishes =
      c.create(FUNCTION(cublasLtMatmulPreferenceCreate), FUNCTION(cublasLtMatmulPreferenceDestroy));
  set_attribute(c, wishes, NAMED(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES),
                c.id()[axis::workspace_mib] << 20, 8);
  if (c.id()[axis::math] == Math::full_sums)
    set_attribute(c, wishes, NAMED(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK),
                  NAMED(CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE));
  constexpr std::array attributes{NAMED(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES),
                                  NAMED(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES),
                                  NAMED(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES),
                                  NAMED(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES)};
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const auto promised = promised_alignment(c.id(), i);
    if (promised || alignments[i] < assumed_alignment)
      set_attribute(c, wishes, attributes[i],
                    std::min(alignments[i], promised.value_or(assumed_alignment)));
  }
  return wishes;
}

Argument offered_algorithm(Case& c, MatmulDescriptor operation,
                           const std::array<LayoutDescriptor, 4>& layouts, Preferences wishes) {
  const auto [offer, requested] = c.axes(axis::offer, axis::requested);
  const auto offers = c.host_workspace(requested);
  c.call(FUNCTION(cublasLtMatmulAlgoGetHeuristic), operation, layouts[0], layouts[1], layouts[2],
         layouts[3], wishes, requested, offers, offers.query());
  return offers.offer(offer - 1, sizeof(cublasLtMatmulHeuristicResult_t));
}

}  // namespace cuconform
