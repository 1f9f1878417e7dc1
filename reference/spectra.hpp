#pragma once

#include <span>

#include "reference/matrix_classes.hpp"

namespace cuconform {

// A dense matrix U D Vᴴ with these singular values. A Hermitian one has them as its eigenvalues,
// with random signs unless it is to be definite.
Matrix with_spectrum(std::span<const double> values, const Request& request, Random& random);

}  // namespace cuconform
