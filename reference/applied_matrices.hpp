// Matrices as applications make them: singular or clustered only up to rounding, as no exact
// formula is. A rectangular one is a block of the square one.
#pragma once

#include "reference/matrix_classes.hpp"

namespace cuconform {

// X Xᴴ, of a rank up to half its order.
Matrix gram_matrix(const Request& request, Random& random);
// Of fewer samples than features. Their units differ, and some are constant or repeat another.
Matrix sample_covariance(const Request& request, Random& random);
// Nearly Gaussian, on points in one to three dimensions.
Matrix kernel_matrix(const Request& request, Random& random);
// Of a sparse graph with hubs, several components and lone vertices.
Matrix adjacency_matrix(const Request& request, Random& random);
Matrix graph_laplacian(const Request& request, Random& random);
// An optimiser's moving average of G Gᴴ, from a small multiple of the identity. The gradients'
// rows have heavy tails, and some are zero.
Matrix gradient_moments(const Request& request, Random& random);

}  // namespace cuconform
