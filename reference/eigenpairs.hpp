// What the checks of partial, generalised and non-symmetric eigenproblems are made of.
#pragma once

#include "reference/check.hpp"

namespace cuconform {

// Of A x = λ B x, A B x = λ x or B A x = λ x, for itype 1, 2 or 3. NaN unless B is definite.
Expression generalised_eigenvalues(const Expression& a, const Expression& b, Index itype);

Expression lower_inverse(const Expression& l);

// Those in (low, high].
Expression values_between(const Expression& values, double low, double high);
// How many may have crossed an end, if each is wrong by `error` times the largest.
Expression near_the_ends(const Expression& values, double low, double high,
                         const Expression& error);
Expression closest_run(const Expression& values, const Expression& like);
Expression length_of(const Expression& values);

// Of the matrix of eigenvectors, which bounds how far a backward error moves an eigenvalue (Bauer
// and Fike).
Expression eigenvector_condition(const Expression& a);
// A V = V diag(w) to within rounding, for A itself or for the balanced D⁻¹AD. geev works on that,
// and if A is graded, D can magnify a residual that is small there.
Check has_eigenpairs(const Expression& a, const Expression& v, const Expression& w, Limit limit,
                     Index n);

Expression matched(const Expression& values, const Expression& like);
Expression complex_from(const Expression& parts);
Expression unpacked_vectors(const Expression& packed, const Expression& values);
Expression largest_real_share(const Expression& vectors);

}  // namespace cuconform
