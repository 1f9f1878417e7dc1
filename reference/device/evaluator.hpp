#pragma once

#include <stdexcept>

#include "reference/device/algebra.hpp"
#include "reference/expression.hpp"

namespace cuconform {

// An expression has a function that only the host can compute.
struct NeedsTheHost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Evaluates expressions on a device. Where a function's value is not plain to see, as for the
// `info` of a singular matrix, it gives NaN, which no check passes.
class DeviceEvaluator {
 public:
  using Loader = std::function<DeviceMatrix(OperandState)>;
  DeviceEvaluator(DeviceAlgebra& algebra, Loader load)
      : algebra_(algebra), load_(std::move(load)) {}

  // Throws NeedsTheHost.
  DeviceMatrix operator()(const Expression& expression);

 private:
  DeviceAlgebra& algebra_;
  Loader load_;
  // Memory is short, so a value is remembered only while someone holds it.
  std::map<const Expression::Node*, std::pair<Grid, std::weak_ptr<void>>> known_;
};

}  // namespace cuconform
