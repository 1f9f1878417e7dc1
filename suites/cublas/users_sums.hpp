// Sums of a user's own values. Nothing is known of their signs, so the usual limit must assume the
// worst. It would let zeros pass from k of a thousand in 16 bits, and of a few million in 32.
#pragma once

#include "suites/cublas/blas.hpp"

namespace cuconform {

// A thin operand has only a few of them.
bool has_users_values(const Case& c);

// Only random values are sure to round in both directions, so this is for structured classes too.
Check allowing_for_equal_terms(const Case& c, Check check, Index depth, int sum_digits);

// FAST_ACCUM cuts each term towards zero at the last digit of the running sum. Terms of one sign
// then lose up to k of those digits, where the limit counts on errors that cancel.
Check allowing_for_fast_sums(const Case& c, Check usual, Index depth);

bool needs_sharper_checks(const Case& c, const Check& usual, Index depth,
                          const Arithmetic& arithmetic);

// Expects the usual check, and where that is too wide, one that follows the partial sums at hand.
void expect_sum(Case& c, std::string_view name, Check usual, Index depth,
                const Arithmetic& arithmetic);
// As the `product` check in the case's type, which a narrow one widens for the sums.
void expect_sum(Case& c, const Expression& got, const Expression& want, Index depth);

}  // namespace cuconform
