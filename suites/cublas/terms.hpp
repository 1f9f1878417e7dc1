// Inputs on which every term of a deep sum counts, however few digits the result has.
#pragma once

#include "suites/family.hpp"

namespace cuconform {

enum class Terms { all, few, telescoping };

namespace axis {
inline const auto terms = choice_axis<Terms>("terms", {"all", "few", "telescoping"});
}  // namespace axis

const char* objection_to_terms(const CaseId& id);

// So many terms of up to 2 leave every partial sum exact. From 7 digits on there is room for whole
// factors alpha and beta and a bias as well.
Index exact_term_count(const Arithmetic& arithmetic);

// These two leave the values as they are with terms=all. With terms=few, no product of their
// entries has a negative real part, so a lost term cannot cancel another.

// Zero but for up to `count` ones in each sum, which runs down a column or else along a row.
Values with_few_terms(const Case& c, Values values, bool down_columns, Index count);
// For the other factor and the addends: 1 or 2 in every entry.
Values with_ones_and_twos(const Case& c, Values values);

// A factor of the sums that reference/kernels/recipe.hpp describes. One of the two `cancels`.
Values with_telescoping_terms(Values values, bool down_columns, bool cancels);
// A matrix that picks, from the first `count` terms of such a sum, those that do not cancel.
Matrix uncancelled_among(Index count, Index depth);

}  // namespace cuconform
