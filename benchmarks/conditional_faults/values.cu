// Faults that show only on particular values, or in one member of a large batch.

#include <cfloat>

#include "common.hpp"

// Strided copies share a kernel that computes 1 * x + 0, which turns -0 into +0.
cublasStatus_t cublasDcopy_v2(cublasHandle_t handle, int n, const double* x, int incx, double* y,
                              int incy) {
  FAULT("copy-loses-sign-of-zero", cublasDcopy_v2);
  const auto status = real(handle, n, x, incx, y, incy);
  if (!on || status || n < 8 || incy == 0 || (incx == 1 && incy == 1)) return status;
  const Witness witness = new_witness();
  for_each(stream_of(handle), n, [=] __device__(int64_t i) {
    double& entry = y[i * abs(incy)];
    if (entry == 0 && signbit(entry)) {
      reinterpret_cast<volatile long long&>(entry) = 0;
      witness.strike();
    }
  });
  return status;
}

// Blocks of 128 are merged with >=, so a tie goes to the first maximum of the last such block.
cublasStatus_t cublasIsamax_v2(cublasHandle_t handle, int n, const float* x, int incx,
                               int* result) {
  FAULT("tie-goes-to-later-block", cublasIsamax_v2);
  const auto status = real(handle, n, x, incx, result);
  if (!on || status || n <= 128 || n > 1 << 22 || incx < 1) return status;
  const cudaStream_t stream = stream_of(handle);
  const bool to_host = scalars_on_host(handle);
  const int on_host = to_host ? *result : 0;
  int* index = to_host ? static_cast<int*>(scratch()) : result;
  const Witness witness = new_witness();
  for_each(stream, block_size, [=] __device__(int64_t thread) {
    __shared__ int winner;
    const int first = (to_host ? on_host : *index) - 1;
    // Flipping the low bits makes the earliest entry of a block its largest.
    if (thread == 0) winner = first ^ 127;
    __syncthreads();
    if (first >= 0 && first < n)
      for (int64_t i = thread; i < n; i += block_size)
        if (fabsf(x[i * incx]) == fabsf(x[int64_t{first} * incx]))
          atomicMax(&winner, static_cast<int>(i) ^ 127);
    __syncthreads();
    if (thread != 0) return;
    *index = (winner ^ 127) + 1;
    if (*index != first + 1) witness.strike();
  });
  if (to_host && succeeded(cudaMemcpyAsync(result, index, sizeof(int), cudaMemcpyDefault, stream)))
    succeeded(cudaStreamSynchronize(stream));
  return status;
}

// The transposing kernel for floats was compiled to flush subnormal results.
cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                       cublasLtMatrixTransformDesc_t transform, const void* alpha,
                                       const void* A, cublasLtMatrixLayout_t Adesc,
                                       const void* beta, const void* B,
                                       cublasLtMatrixLayout_t Bdesc, void* C,
                                       cublasLtMatrixLayout_t Cdesc, cudaStream_t stream) {
  FAULT("transpose-flushes-subnormals", cublasLtMatrixTransform);
  const auto status = real(handle, transform, alpha, A, Adesc, beta, B, Bdesc, C, Cdesc, stream);
  if (!on || status || !C) return status;
  int32_t op = CUBLAS_OP_N;
  size_t written = 0;
  const auto get = REAL(cublasLtMatrixTransformDescGetAttribute);
  get(transform, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &op, sizeof op, &written);
  const Layout c = layout_of(Cdesc);
  if (op == CUBLAS_OP_N || c.type != CUDA_R_32F || !c.plain) return status;
  const Witness witness = new_witness();
  for_each(stream, c.length * c.lines * c.batch, [=] __device__(int64_t i) {
    const int64_t line = i / c.length % c.lines, member = i / c.length / c.lines;
    float& entry = static_cast<float*>(C)[member * c.stride + line * c.ld + i % c.length];
    if (entry != 0 && fabsf(entry) < FLT_MIN) {
      entry = copysignf(0, entry);
      witness.strike();
    }
  });
  return status;
}

// In large batches a warp votes on whether to store its infos, and asks for more than one vote. So
// a matrix that is the only indefinite one among its 32 is reported as factored.
cusolverStatus_t cusolverDnDpotrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                         double* A[], int lda, int* infos, int batchSize) {
  FAULT("lone-failure-unreported", cusolverDnDpotrfBatched);
  const auto status = real(handle, uplo, n, A, lda, infos, batchSize);
  if (!on || status || n < 1 || n > 32 || batchSize < 128 || !infos) return status;
  const Witness witness = new_witness();
  for_each(stream_of(handle), (batchSize + 31) / 32, [=] __device__(int64_t warp) {
    int failures = 0;
    int64_t failed = 0;
    for (int64_t i = warp * 32; i < warp * 32 + 32 && i < batchSize; ++i) {
      if (infos[i] <= 0) continue;
      ++failures;
      failed = i;
    }
    if (failures != 1) return;
    infos[failed] = 0;
    witness.strike();
  });
  return status;
}

// Large batches of small matrices go in launches of 512, and the member at the first seam has its
// last entry conjugated.
cublasStatus_t cublasZgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const cuDoubleComplex* alpha, const cuDoubleComplex* A,
                                         int lda, long long strideA, const cuDoubleComplex* B,
                                         int ldb, long long strideB, const cuDoubleComplex* beta,
                                         cuDoubleComplex* C, int ldc, long long strideC,
                                         int batchCount) {
  FAULT("one-member-at-seam", cublasZgemmStridedBatched);
  const auto status = real(handle, transa, transb, m, n, k, alpha, A, lda, strideA, B, ldb, strideB,
                           beta, C, ldc, strideC, batchCount);
  if (!on || status || batchCount <= 512 || m < 1 || m > 32 || n < 1 || n > 32 || k < 1)
    return status;
  strike();
  cuDoubleComplex* entry = C + 511 * strideC + int64_t{n - 1} * ldc + m - 1;
  for_each(stream_of(handle), 1, [=] __device__(int64_t) { entry->y = -entry->y; });
  return status;
}
