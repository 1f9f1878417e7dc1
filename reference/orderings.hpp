// Orderings of a sparse matrix, for which LAPACK has no routine: plain ones for the host control.
// A pattern is a matrix that is not zero where an entry is stored.
#pragma once

#include "reference/matrix.hpp"

namespace cuconform {

// These take the graph of A + Aᵀ.
Matrix reverse_cuthill_mckee(const Matrix& pattern);
Matrix minimum_degree(const Matrix& pattern);
// Of each node, in a postorder of the elimination tree that takes children in ascending order.
Matrix places_in_postorder(const Matrix& pattern);

// An order of the rows that puts the most entries on the diagonal.
Matrix maximum_transversal(const Matrix& pattern);

// The pattern of L + U, without pivoting.
Matrix filled_pattern(Matrix pattern);

}  // namespace cuconform
