// Functions for checks that work entry by entry, or reduce all entries to one.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

Expression ones(Index rows, Index cols);
Expression in_blocks(const Expression& a, Index rows, Index cols, Index block_rows,
                     Index block_cols);
Expression dealt_to_columns(const Expression& v, Index count);
Expression with_unit_diagonal(const Expression& a);
Expression each_times(const Expression& a, const Expression& b);
// 1 or 0.
Expression is_zero(const Expression& a);
Expression non_finite(const Expression& a);
// 1 for each part that is negative or −0.
Expression sign_bits(const Expression& a);
// |re| + |im|, which is BLAS's absolute value.
Expression magnitudes(const Expression& a);
Expression powers(const Expression& a, double exponent);
Expression saturated(const Expression& a, double lowest, double highest);
Expression rounded_down(const Expression& a);

// The activations of cuBLASLt's epilogues.
Expression relu(const Expression& a);
Expression gelu(const Expression& a);
Expression gelu_slope(const Expression& a);

Expression largest_of(const Expression& a);
Expression euclidean_norm(const Expression& a);
// The share of the errors that points one way, up or away from zero; 0 if chance explains it.
Expression rounding_bias(const Expression& got, const Expression& want);
// The number, from 1, of the first entry with the largest or smallest magnitude as this type rounds
// it. `labels` may number the entries otherwise.
Expression first_extreme(const Expression& x, bool largest, Type type, const Matrix& labels);

}  // namespace cuconform
