// Products of a user's own values. Nothing is known of their signs, so the limit for sums that are
// kept in few digits must assume the worst, and from k of a few thousand it would let zeros pass.
#pragma once

#include "suites/cublas/product.hpp"

namespace cuconform {

bool needs_sharper_checks(const Case& c, const Product& p);

// Adds checks that follow the partial sums at hand. `shortened` is the right result without the
// last k mod 64 terms.
void expect_sharper_product(Case& c, const Product& p, const Check& plain,
                            const std::optional<Expression>& shortened);

}  // namespace cuconform
