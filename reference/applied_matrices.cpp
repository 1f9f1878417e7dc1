#include "reference/applied_matrices.hpp"

#include <cmath>

namespace cuconform {
namespace {

// So that making a matrix stays cheaper than factoring it.
constexpr Index most_samples = 64;

Index order_of(const Request& request) { return std::max(request.rows, request.cols); }

double power_of_a_half(Index exponent) { return std::ldexp(1.0, -static_cast<int>(exponent)); }

// A column for each feature.
Matrix normal_samples(const Request& request, Random& random) {
  const Index count = 1 + random.below(std::clamp<Index>(order_of(request) / 2, 1, most_samples));
  Matrix samples(count, order_of(request), is_complex(request.type));
  for (double& part : samples.parts()) part = random.normal();
  return samples;
}

Matrix mean_products(const Matrix& samples, const Request& request) {
  return Matrix::of(request.rows, request.cols, samples.complex(), [&](Index i, Index j) {
    Scalar sum = 0;
    for (Index s = 0; s < samples.rows(); ++s) sum += samples(s, i) * std::conj(samples(s, j));
    return sum / static_cast<double>(samples.rows());
  });
}

void add_to_diagonal(Matrix& a, double shift) {
  for (Index i = 0; i < std::min(a.rows(), a.cols()); ++i) a.set(i, i, a(i, i) + shift);
}

// What users add before a Cholesky factorisation, and enough that no rounding makes it fail.
Matrix with_jitter(Matrix a, const Request& request) {
  if (request.structure != Structure::definite) return a;
  double trace = 0;
  for (Index i = 0; i < std::min(a.rows(), a.cols()); ++i) trace += a(i, i).real();
  add_to_diagonal(a,
                  64 * power_of_a_half(format_of(request.type).digits) * (trace > 0 ? trace : 1));
  return a;
}

// Adds `edge` for each edge, and `degree` for each to the diagonal at both its ends.
Matrix of_a_graph(const Request& request, Random& random, double edge, double degree) {
  Matrix a(request.rows, request.cols, is_complex(request.type));
  const auto add = [&](Index i, Index j, double value) {
    if (i < a.rows() && j < a.cols()) a.set(i, j, a(i, j) + value);
  };
  const Index components = 1 + random.below(4);
  for (Index vertex = components; vertex < order_of(request); ++vertex) {
    // Early vertices are the likelier neighbours, which makes hubs of them.
    Index earlier = vertex / components;
    for (Index edges = random.below(4); edges > 0 && earlier > 0; --edges) {
      earlier = random.below(earlier);
      const Index neighbour = earlier * components + vertex % components;
      add(vertex, neighbour, edge);
      add(neighbour, vertex, edge);
      add(vertex, vertex, degree);
      add(neighbour, neighbour, degree);
    }
  }
  return a;
}

}  // namespace

Matrix gram_matrix(const Request& request, Random& random) {
  return with_jitter(mean_products(normal_samples(request, random), request), request);
}

Matrix sample_covariance(const Request& request, Random& random) {
  Matrix samples = normal_samples(request, random);
  for (Index feature = 0; feature < samples.cols(); ++feature) {
    const Index kind = random.below(8);
    const double unit = kind == 0 ? 0 : power_of_a_half(random.below(8));
    const Index repeated = kind == 1 ? random.below(feature + 1) : feature;
    Scalar mean = 0;
    // A single sample is left as it is, since centring would leave nothing of it.
    for (Index s = 0; s < samples.rows() && samples.rows() > 1; ++s)
      mean += samples(s, feature) / static_cast<double>(samples.rows());
    for (Index s = 0; s < samples.rows(); ++s)
      samples.set(s, feature,
                  repeated < feature ? samples(s, repeated) : (samples(s, feature) - mean) * unit);
  }
  return with_jitter(mean_products(samples, request), request);
}

Matrix kernel_matrix(const Request& request, Random& random) {
  const Index dimensions = 1 + random.below(3);
  const double length = 2 * power_of_a_half(random.below(6));
  Matrix points(dimensions, order_of(request));
  random.fill_uniform(points.parts());
  // (1 + x/32)^-32 is near exp(-x), is a definite kernel too, and needs no libm.
  const auto entry = [&](Index i, Index j) {
    double square = 0;
    for (Index d = 0; d < dimensions; ++d) {
      const double distance = (points(d, i) - points(d, j)).real() / length;
      square += distance * distance;
    }
    double value = 1 / (1 + square / 64);
    for (int squarings = 0; squarings < 5; ++squarings) value *= value;
    return value;
  };
  return with_jitter(Matrix::of(request.rows, request.cols, is_complex(request.type), entry),
                     request);
}

Matrix adjacency_matrix(const Request& request, Random& random) {
  return of_a_graph(request, random, 1, 0);
}

Matrix graph_laplacian(const Request& request, Random& random) {
  return with_jitter(of_a_graph(request, random, -1, 1), request);
}

Matrix gradient_moments(const Request& request, Random& random) {
  Matrix gradients = normal_samples(request, random);
  for (Index unit = 0; unit < gradients.cols(); ++unit) {
    const Index octaves = random.below(16);
    double weight = octaves >= 12 ? 0 : power_of_a_half(octaves);
    for (Index step = 0; step < gradients.rows(); ++step) {
      gradients.set(step, unit, gradients(step, unit) * weight);
      weight *= 0.95;
    }
  }
  Matrix a = mean_products(gradients, request);
  add_to_diagonal(a, 1e-12);
  return with_jitter(std::move(a), request);
}

}  // namespace cuconform
