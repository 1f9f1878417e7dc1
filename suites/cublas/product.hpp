// C = alpha op(A) op(B) + beta C: the operands, control and checks that gemm and Matmul share.
#pragma once

#include "suites/family.hpp"

namespace cuconform {

enum class Factor { one, zero, minus_one, two, general };
enum class PointerMode { host, device };

// The compute type is that of the scalars.
struct ProductTypes {
  Type input;
  Type output;
  Type scalar;
};

namespace axis {
inline const auto alpha = choice_axis<Factor>("alpha", {"1", "0", "-1", "2", "general"});
inline const AxisOf<Factor> beta{{"beta", static_cast<Index>(Factor::zero), 0, 4, alpha.choices}};
inline const auto pointers = choice_axis<PointerMode>("pointers", {"host", "device"});
// Input, output and compute type, or one name for all three.
inline const auto types = choice_axis<std::size_t>(
    "types", {"f16_f32_f32", "f16_f16_f32", "f16", "f32", "f64", "c32", "c64"});
}  // namespace axis

// The axes that declare_product reads, and then these.
std::vector<const Axis*> product_axes(std::initializer_list<const Axis*> more);
// What the `types` axis names.
ProductTypes product_types(const Case& c);
Enumerator<cublasComputeType_t> compute_type_of(ProductTypes types);

struct Product {
  Op transa;
  Op transb;
  Index m;
  Index n;
  Index k;
  Operand alpha;
  Operand a;
  Operand b;
  Operand beta;
  Operand c;
};

// Declares all but the call.
Product declare_product(Case& c, ProductTypes types);

}  // namespace cuconform
