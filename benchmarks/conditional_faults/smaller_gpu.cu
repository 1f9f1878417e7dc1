// Faults in how work is divided among fewer SMs than the GPU has.

#include "common.hpp"

namespace {

// Zero unless the target is below the GPU's count.
int if_smaller(int target) { return target > 0 && target < sm_count() ? target : 0; }

int smaller_target(cublasHandle_t handle) {
  int target = 0;
  REAL(cublasGetSmCountTarget)(handle, &target);
  return if_smaller(target);
}

int bytes_of(cudaDataType type) {
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_32F ? 4 : 0;
}

// The header overloads this function, so decltype cannot name it.
using GemmStridedBatchedEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t,
                                            int, int, int, const void*, const void*, cudaDataType,
                                            int, long long, const void*, cudaDataType, int,
                                            long long, const void*, void*, cudaDataType, int,
                                            long long, int, cublasComputeType_t, cublasGemmAlgo_t);

}  // namespace

// A persistent kernel stores an empty accumulator for the last tile of an incomplete last wave.
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                              const void* alpha, const void* A, cublasLtMatrixLayout_t Adesc,
                              const void* B, cublasLtMatrixLayout_t Bdesc, const void* beta,
                              const void* C, cublasLtMatrixLayout_t Cdesc, void* D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t* algo,
                              void* workspace, size_t workspaceBytes, cudaStream_t stream) {
  FAULT("last-wave-loses-a-tile", cublasLtMatmul);
  const auto status = real(handle, matmul, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc, D, Ddesc,
                           algo, workspace, workspaceBytes, stream);
  if (!on || status) return status;
  int32_t target = 0;
  size_t written = 0;
  const auto get = REAL(cublasLtMatmulDescGetAttribute);
  get(matmul, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, &target, sizeof target, &written);
  if (!if_smaller(target)) return status;
  const Layout d = layout_of(Ddesc);
  const int bytes = bytes_of(d.type);
  const int64_t tiles = (d.length + 63) / 64 * ((d.lines + 63) / 64) * d.batch;
  if (!d.plain || !bytes || tiles < target || tiles % target == 0) return status;
  strike();
  const int64_t start = (d.length - 1) / 64 * 64, line = (d.lines - 1) / 64 * 64;
  char* tile = static_cast<char*>(D) + ((d.batch - 1) * d.stride + line * d.ld + start) * bytes;
  const int64_t width = (d.length - start) * bytes, pitch = d.ld * bytes;
  for_each(stream, width * (d.lines - line),
           [=] __device__(int64_t i) { tile[i / width * pitch + i % width] = 0; });
  return status;
}

// A deep product with few tiles is split along k among the SMs, and the remainder is dropped.
cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, int m, int n, int k, const double* alpha,
                              const double* A, int lda, const double* B, int ldb,
                              const double* beta, double* C, int ldc) {
  FAULT("split-k-drops-remainder", cublasDgemm_v2);
  if (on && is_legal_gemm(transa, transb, m, n, k, lda, ldb, ldc) && m <= 256 && n <= 256 &&
      k >= 128) {
    const int tiles = (m + 63) / 64 * ((n + 63) / 64);
    const int parts = std::min(smaller_target(handle) / tiles, k / 32);
    if (parts > 1 && k % parts != 0) {
      strike();
      k -= k % parts;
    }
  }
  return real(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc);
}

// Each SM's share of a long vector is rounded down.
cublasStatus_t cublasSdot_v2(cublasHandle_t handle, int n, const float* x, int incx, const float* y,
                             int incy, float* result) {
  FAULT("share-per-sm-rounded-down", cublasSdot_v2);
  const int target = on && n >= 1024 && incx == 1 && incy == 1 ? smaller_target(handle) : 0;
  if (target && n % target != 0) {
    strike();
    n -= n % target;
  }
  return real(handle, n, x, incx, y, incy, result);
}

// With one small matrix for each SM, only the complete waves are launched.
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void* alpha, const void* A, cudaDataType Atype,
                                          int lda, long long strideA, const void* B,
                                          cudaDataType Btype, int ldb, long long strideB,
                                          const void* beta, void* C, cudaDataType Ctype, int ldc,
                                          long long strideC, int batchCount,
                                          cublasComputeType_t computeType, cublasGemmAlgo_t algo) {
  FAULT_OF_TYPE("only-complete-waves", cublasGemmStridedBatchedEx, GemmStridedBatchedEx);
  const bool small = m > 0 && m <= 128 && n > 0 && n <= 128 && bytes_of(Atype) == 2;
  const int target = on && small ? smaller_target(handle) : 0;
  if (target && batchCount > target && batchCount % target != 0) {
    strike();
    batchCount -= batchCount % target;
  }
  return real(handle, transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb,
              strideB, beta, C, Ctype, ldc, strideC, batchCount, computeType, algo);
}

// On half the GPU or less, another tiling of the lower triangle omits the incomplete row of tiles.
cublasStatus_t cublasZherk_v2(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                              int n, int k, const double* alpha, const cuDoubleComplex* A, int lda,
                              const double* beta, cuDoubleComplex* C, int ldc) {
  FAULT("half-gpu-omits-edge-tiles", cublasZherk_v2);
  if (on && uplo == CUBLAS_FILL_MODE_LOWER && n > 64 && n % 32 != 0 && k > 0 && ldc >= n &&
      lda >= (trans == CUBLAS_OP_N ? n : k)) {
    const int target = smaller_target(handle);
    if (target && target <= sm_count() / 2) {
      strike();
      n -= n % 32;
    }
  }
  return real(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc);
}
