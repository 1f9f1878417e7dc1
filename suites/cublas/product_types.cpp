#include "suites/cublas/product_types.hpp"

namespace cuconform {
namespace {

// A name keeps its place, which is its number in a table's sample.
constexpr auto product_combinations = [] {
  using enum Type;
  const auto fp8 = [](std::string_view name, Type a, Type b, Type c, Type d) {
    return ProductTypes{name, a, c, f32, f32, b, d};
  };
  return std::to_array<ProductTypes>({
      {"f16_f32_f32", f16, f32, f32},
      {"f16_f16_f32", f16, f16, f32},
      {"f16", f16, f16, f16},
      {"f32", f32, f32, f32},
      {"f64", f64, f64, f64},
      {"c32", c32, c32, c32},
      {"c64", c64, c64, c64},
      {"bf16_f32_f32", bf16, f32, f32},
      {"bf16_bf16_f32", bf16, bf16, f32},
      {"i8_i32_i32", i8, i32, i32},
      {"i8_f32_f32", i8, f32, f32},
      {"ci8_c32_c32", ci8, c32, c32},
      {"i8_i8_i32", i8, i8, f32, i32},
      fp8("e4m3_e4m3_bf16_bf16", e4m3, e4m3, bf16, bf16),
      fp8("e4m3_e4m3_bf16_e4m3", e4m3, e4m3, bf16, e4m3),
      fp8("e4m3_e4m3_f16_f16", e4m3, e4m3, f16, f16),
      fp8("e4m3_e4m3_f16_e4m3", e4m3, e4m3, f16, e4m3),
      fp8("e4m3_e4m3_f32_f32", e4m3, e4m3, f32, f32),
      fp8("e4m3_e5m2_bf16_bf16", e4m3, e5m2, bf16, bf16),
      fp8("e4m3_e5m2_bf16_e4m3", e4m3, e5m2, bf16, e4m3),
      fp8("e4m3_e5m2_bf16_e5m2", e4m3, e5m2, bf16, e5m2),
      fp8("e4m3_e5m2_f16_f16", e4m3, e5m2, f16, f16),
      fp8("e4m3_e5m2_f16_e4m3", e4m3, e5m2, f16, e4m3),
      fp8("e4m3_e5m2_f16_e5m2", e4m3, e5m2, f16, e5m2),
      fp8("e4m3_e5m2_f32_f32", e4m3, e5m2, f32, f32),
      fp8("e5m2_e4m3_bf16_bf16", e5m2, e4m3, bf16, bf16),
      fp8("e5m2_e4m3_bf16_e4m3", e5m2, e4m3, bf16, e4m3),
      fp8("e5m2_e4m3_bf16_e5m2", e5m2, e4m3, bf16, e5m2),
      fp8("e5m2_e4m3_f16_f16", e5m2, e4m3, f16, f16),
      fp8("e5m2_e4m3_f16_e4m3", e5m2, e4m3, f16, e4m3),
      fp8("e5m2_e4m3_f16_e5m2", e5m2, e4m3, f16, e5m2),
      fp8("e5m2_e4m3_f32_f32", e5m2, e4m3, f32, f32),
  });
}();

bool is_in_the_table(const CaseId& id, const ProductTypes& types) {
  const Function& function = id.symbol().function;
  if (function.signature->handle == &lt_handle) return true;
  if (types.is_fp8() || types.c == Type::i8) return false;
  if (function.type) return types.scalar == *function.type;
  return !id.has(axis::single_types) ||
         (types.a == types.c && (types.scalar == Type::f32 || types.scalar == Type::f64));
}

}  // namespace

std::vector<std::string_view> product_type_names() {
  std::vector<std::string_view> names(product_combinations.size());
  std::ranges::transform(product_combinations, names.begin(), &ProductTypes::name);
  return names;
}

ProductTypes product_types(const CaseId& id) {
  if (const auto position = id.symbol().find_axis("types"))
    return product_combinations.at(id.at(*position));
  return {"", id.type(), id.type(), id.type()};
}

const char* objection_to_types(const CaseId& id) {
  const ProductTypes types = product_types(id);
  if (const char* reason = is_illegal_among(id, {"batchCount"})) return reason;
  if (!is_in_the_table(id, types)) return "the routine does not take these types";
  if (id.symbol().function.type && id[axis::math] == Math::fast_bf16) return has_wrong_math(id);
  if (size_of(real_of(types.a)) == 1) {
    if (id[axis::scale] != Scale::one) return "scale= cannot be used with 8-bit types";
    const Index alignment = types.is_fp8() ? 16 : 4;
    if (!is_multiple_for_each_operand(id, axis::offset, alignment) ||
        !is_multiple_for_each_operand(id, axis::gap, alignment))
      return "offset and gap must be multiples of 4 with 8-bit integers, and multiples of 16 with "
             "FP8 types";
    if (types.is_fp8() && id[axis::math] != Math::standard) return "FP8 types need math=default";
  }
  return objection_to_math(id, types.a);
}

Enumerator<cublasComputeType_t> compute_type_of(const CaseId& id) {
  const Math math = id[axis::math];
  const bool pedantic = math == Math::pedantic;
  const Type type = real_of(product_types(id).compute);
  if (type == Type::f16)
    return pedantic ? NAMED(CUBLAS_COMPUTE_16F_PEDANTIC) : NAMED(CUBLAS_COMPUTE_16F);
  if (type == Type::i32)
    return pedantic ? NAMED(CUBLAS_COMPUTE_32I_PEDANTIC) : NAMED(CUBLAS_COMPUTE_32I);
  if (type == Type::f64 && math == Math::emulated)
    return NAMED(CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT);
  if (type == Type::f64)
    return pedantic ? NAMED(CUBLAS_COMPUTE_64F_PEDANTIC) : NAMED(CUBLAS_COMPUTE_64F);
  return std::array{NAMED(CUBLAS_COMPUTE_32F),
                    NAMED(CUBLAS_COMPUTE_32F_PEDANTIC),
                    NAMED(CUBLAS_COMPUTE_32F_FAST_TF32),
                    NAMED(CUBLAS_COMPUTE_32F_FAST_16F),
                    NAMED(CUBLAS_COMPUTE_32F_FAST_16BF),
                    NAMED(CUBLAS_COMPUTE_32F_EMULATED_16BFX9),
                    NAMED(CUBLAS_COMPUTE_32F)}
      .at(static_cast<std::size_t>(math));
}

Values fitted_to(Type type, Values values) {
  if (!is_integer(type)) return values;
  return derived(std::move(values), [](Matrix a) {
    for (double& part : a.parts())
      if (part != std::rint(part)) part = std::rint(127 * part);
    return a;
  });
}

}  // namespace cuconform
