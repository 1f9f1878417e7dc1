// Products of a user's own values. Nothing is known of their signs, so the limit for sums that are
// kept in few digits must assume the worst, and from k of a few thousand it would let zeros pass.
#pragma once

#include "suites/cublas/product.hpp"

namespace cuconform {

// FAST_ACCUM cuts each term towards zero at the last digit of the running sum. Terms of one sign
// then lose up to k of those digits, where the limit counts on errors that cancel.
Check allowing_for_fast_sums(const Case& c, const Product& p, Check check);

bool needs_sharper_checks(const Case& c, const Product& p);

// Adds checks that follow the partial sums at hand. `shortened` is the right result without the
// last k mod 64 terms.
void expect_sharper_product(Case& c, const Product& p, const Check& plain,
                            const std::optional<Expression>& shortened);

}  // namespace cuconform
