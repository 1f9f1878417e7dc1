// The combinations of types in the manual's tables for Gemm*Ex and cublasLtMatmul.
#pragma once

#include "suites/cublas/blas.hpp"

namespace cuconform {

struct ProductTypes {
  std::string_view name;
  Type a;
  Type c;
  Type scalar;
  Type compute = scalar;
  Type b = a;
  Type d = c;  // cublasLtMatmul's result

  bool is_fp8() const { return a == Type::e4m3 || a == Type::e5m2; }
};

// Input, output and compute type, or one name for all three. With 8-bit floats: A, B, C and D.
std::vector<std::string_view> product_type_names();

namespace axis {
inline const auto types = choice_axis<std::size_t>("types", product_type_names());
// For the routines that lack that default.
inline const AxisOf<std::size_t> single_types{
    {"types", types.parse("f32"), 0, types.highest, types.choices}};
inline const AxisOf<std::size_t> complex_types{
    {"types", types.parse("c32"), 0, types.highest, types.choices}};
}  // namespace axis

// What the case's `types` names, or else the symbol's one type.
ProductTypes product_types(const CaseId& id);
// To the types and the `math`, by the routine's table.
const char* objection_to_types(const CaseId& id);
Enumerator<cublasComputeType_t> compute_type_of(const CaseId& id);

// For an integer type, fractions are stretched over the range of a byte.
Values fitted_to(Type type, Values values);

}  // namespace cuconform
