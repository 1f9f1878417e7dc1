// Prototypes that decltype cannot take from today's headers: overloaded ones, and those that
// changed under the same name.
#pragma once

#include "suites/family.hpp"

namespace cuconform {

template <class ComputeType>
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*,
                              cudaDataType, int, const void*, void*, cudaDataType, int, ComputeType,
                              cublasGemmAlgo_t);
static_assert(requires { static_cast<GemmEx<cublasComputeType_t>*>(&cublasGemmEx); });

// cuBLAS 11 gave compute types an enum of their own, in Gemm*Ex and cublasLtMatmulDescCreate.
inline constexpr Version compute_types_since{11, 0, 0};
inline constexpr auto gemm_ex = routine<GemmEx<cublasComputeType_t>>("cublasGemmEx");
inline constexpr auto gemm_ex_before_11 = routine<GemmEx<cudaDataType>>("cublasGemmEx");

}  // namespace cuconform
