// How `audit` reads a program's calls of cuBLAS.
#include <fmt/format.h>

#include "suites/cublas/live_calls.hpp"

namespace cuconform {
namespace {

const char* refusal_by_cublas(const Symbol& symbol) {
  if (is_legacy(symbol.function)) return "they use the legacy API, which has no handle";
  if (is_xt(symbol.function)) return "they use cublasXt, whose operands may lie anywhere";
  if (symbol.family == "gemm_grouped") return "a case cannot have their groups";
  // The axes that choose these operands also choose the checks.
  if (symbol.family.starts_with("rot")) return "a case cannot have their rotation";
  return nullptr;
}

// A handle's mode applies only to the types that it is for.
Math math_of_the_handle(Index mode, Type input) {
  const char* forced = std::getenv("NVIDIA_TF32_OVERRIDE");
  const Index main = mode & ~Index{CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION};
  const bool is_single = real_of(input) == Type::f32;
  if (main == CUBLAS_PEDANTIC_MATH) return Math::pedantic;
  if (is_single && main == CUBLAS_TENSOR_OP_MATH) return Math::fast_f16;
  if (is_single && (main == CUBLAS_TF32_TENSOR_OP_MATH || (forced && *forced == '1')))
    return Math::tf32;
  if ((is_single && (main & CUBLAS_FP32_EMULATED_BF16X9_MATH) != 0) ||
      (real_of(input) == Type::f64 && (main & CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH) != 0))
    return Math::emulated;
  return main != mode && size_of(input) == 2 ? Math::full_sums : Math::standard;
}

Type type_of_a(const Facts& live, const CaseId& id) {
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64, Type::c32, Type::c64})
    for (const char* key : {"Atype", "Adesc.type"})
      if (live.contains(key) && live.at(key) == enumerator_of(type).value) return type;
  return live.contains("Atype") || live.contains("Adesc.type") ? Type::i8 : id.type();
}

void prepare_cublas_call(Facts& live, CaseId& id) {
  take_math(live, id, "computeType");
  if (!id.has(axis::pointers)) live.erase("handle.cublasSetPointerMode_v2");
  // A numbered algorithm has no effect since Ampere.
  if (const auto algo = live.find("algo"); algo != live.end())
    algo->second = algo->second >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
                           algo->second <= CUBLAS_GEMM_ALGO15_TENSOR_OP
                       ? CUBLAS_GEMM_DEFAULT_TENSOR_OP
                       : CUBLAS_GEMM_DEFAULT;
  id.set_axes(fmt::format("workspace={}", workspace_in_mib(live["handle.cublasSetWorkspace_v2"])));
  if (live["handle.cublasSetAtomicsMode"] == CUBLAS_ATOMICS_ALLOWED)
    id.set_axes("mode=nondeterministic");
}

const LiveCallsRegistration live_cublas{
    {.library = "cublas",
     .state_functions = {STATE(cublasCreate_v2), STATE(cublasDestroy_v2), STATE(cublasSetStream_v2),
                         STATE(cublasSetWorkspace_v2), STATE(cublasSetPointerMode_v2),
                         STATE(cublasSetMathMode), STATE(cublasSetAtomicsMode),
                         STATE(cublasSetFixedPointEmulationMaxMantissaBitCount),
                         STATE(cublasSetFixedPointEmulationMantissaBitOffset)},
     .refusal = refusal_by_cublas,
     .prepare = prepare_cublas_call,
     .ignored = {"SetStream_v2", "SetWorkspace_v2", "SetMathMode", "SetAtomicsMode"},
     .untried_axes = {"terms"},
     .sharing_axes = {"shared"},
     .inexact_mode = inexact_mode_of,
     .grid = grid_of_a_product}};

}  // namespace

void take_math(Facts& live, CaseId& id, const char* compute_type) {
  const Math math = math_of_the_handle(live["handle.cublasSetMathMode"], type_of_a(live, id));
  if (!id.has(axis::math) || math == Math::standard) return;
  // A compute type outranks the handle, but for TF32, which the handle can add to a plain one.
  if (const auto given = live.find(compute_type); given != live.end() && math != Math::full_sums) {
    if (given->second != CUBLAS_COMPUTE_32F || (math != Math::tf32 && math != Math::fast_f16))
      return;
    given->second = math == Math::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F_FAST_16F;
    return;
  }
  id = id.with(axis::math, static_cast<Index>(math));
}

// It has one row and one column in 64 at least, and so an entry of each of a kernel's large tiles.
std::optional<CaseId> grid_of_a_product(const CaseId& id) {
  if ((id.symbol().family != "gemm" && id.symbol().family != "matmul") || id.size() < 0x1p30)
    return std::nullopt;
  const auto fewer = [&](const AxisOf<Index>& size) {
    return std::min(id[size], std::max<Index>(id[size] / 64 + 2, 128));
  };
  if (fewer(wide::m) == id[wide::m] && fewer(wide::n) == id[wide::n]) return std::nullopt;
  return id.with(wide::m, fewer(wide::m)).with(wide::n, fewer(wide::n));
}

std::optional<InexactMode> inexact_mode_of(const CaseId& id) {
  if (!id.has(axis::math)) return std::nullopt;
  const ProductTypes types = product_types(id);
  const Math math = id[axis::math];
  const CaseId strict =
      id.with(axis::math, static_cast<Index>(Math::full_sums)).with(axis::tensor_op, 0);
  if (math == Math::tf32) return InexactMode{"TF32", strict};
  if (math == Math::fast_f16 || math == Math::fast_bf16 ||
      (id[axis::tensor_op] && real_of(types.a) == Type::f32))
    return InexactMode{"rounding the inputs to 16 bits", strict};
  if (types.compute == Type::f16) return InexactMode{"summing in 16 bits"};
  if (types.is_fp8()) return InexactMode{"FP8"};
  if (math != Math::full_sums && size_of(types.d) == 2)
    return InexactMode{"summing in 16 bits", strict};
  return std::nullopt;
}

}  // namespace cuconform
