// The scale factors of cublasLtMatmul's 8-bit floating-point matrices.
#pragma once

#include "suites/cublas/lt/descriptors.hpp"
#include "suites/cublas/product.hpp"

namespace cuconform {

enum class Scaling {
  none,
  tensor,
  unaligned,
  zero_c,
  outer,
  vectors,
  block_a,
  block_b,
  ab,
  abd,
  abd_amax
};

// A and B have a factor for each row or column, or for each block.
inline bool has_many_factors(Scaling scaling) {
  return scaling >= Scaling::outer && scaling <= Scaling::block_b;
}

namespace axis {
inline const auto scales =
    choice_axis<Scaling>("scales", {"none", "tensor", "unaligned", "zero_c", "outer", "vectors",
                                    "block_a", "block_b", "ab", "abd", "abd_amax"});
inline const auto fast_accum = choice_axis<bool>("fast_accum", {"no", "yes"});
}  // namespace axis

const char* objection_to_scales(const CaseId& id);

struct ResultScaling {
  Expression factor = 1;
  std::optional<Operand> largest;  // of the result before that factor
};

// Declares the factors, sets the attributes, and puts those of A, B and C into the product.
ResultScaling scale_the_product(Case& c, Product& p, MatmulDescriptor operation);

}  // namespace cuconform
