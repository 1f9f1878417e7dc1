// Prototypes that decltype cannot take from today's headers: overloaded ones, and those that
// changed under the same name.
#pragma once

#include "suites/family.hpp"

namespace cuconform {

// cuBLAS 11 gave compute types an enum of their own, in Gemm*Ex and cublasLtMatmulDescCreate.
inline constexpr Version compute_types_since{11, 0, 0};

template <class Compute>
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*,
                              cudaDataType, int, const void*, void*, cudaDataType, int, Compute,
                              cublasGemmAlgo_t);
template <class Compute>
using GemmBatchedEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int,
                                     int, const void*, const void* const*, cudaDataType, int,
                                     const void* const*, cudaDataType, int, const void*,
                                     void* const*, cudaDataType, int, int, Compute,
                                     cublasGemmAlgo_t);
template <class Compute>
using GemmStridedBatchedEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t,
                                            int, int, int, const void*, const void*, cudaDataType,
                                            int, long long, const void*, cudaDataType, int,
                                            long long, const void*, void*, cudaDataType, int,
                                            long long, int, Compute, cublasGemmAlgo_t);
static_assert(requires {
  static_cast<GemmEx<cublasComputeType_t>*>(&cublasGemmEx);
  static_cast<GemmBatchedEx<cublasComputeType_t>*>(&cublasGemmBatchedEx);
  static_cast<GemmStridedBatchedEx<cublasComputeType_t>*>(&cublasGemmStridedBatchedEx);
});

inline constexpr auto get_emulation_strategy =
    routine<cublasStatus_t(cublasHandle_t, cublasEmulationStrategy_t*)>(
        "cublasGetEmulationStrategy");
inline constexpr auto set_emulation_strategy =
    routine<cublasStatus_t(cublasHandle_t, cublasEmulationStrategy_t)>(
        "cublasSetEmulationStrategy");

// Today's two widths, and the routine before cuBLAS 11.
// NOLINTBEGIN(bugprone-macro-parentheses): the name is a template's
#define WITH_COMPUTE_TYPE(name)                                                                  \
  std::pair(                                                                                     \
      variants(routine<name<cublasComputeType_t>>("cublas" #name), FUNCTION(cublas##name##_64)), \
      routine<name<cudaDataType>>("cublas" #name))
// NOLINTEND(bugprone-macro-parentheses)
inline constexpr auto gemm_ex = WITH_COMPUTE_TYPE(GemmEx);
inline constexpr auto gemm_batched_ex = WITH_COMPUTE_TYPE(GemmBatchedEx);
inline constexpr auto gemm_strided_ex = WITH_COMPUTE_TYPE(GemmStridedBatchedEx);

}  // namespace cuconform
