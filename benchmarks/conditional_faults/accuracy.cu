// Faults that make results less accurate.

#include <cuda_fp16.h>

#include "common.hpp"

// The panel solve uses an approximate reciprocal, which costs the entries below the diagonal 4
// bits.
cusolverStatus_t cusolverDnSpotrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, float* A,
                                  int lda, float* work, int lwork, int* info) {
  FAULT("factor-loses-four-bits", cusolverDnSpotrf);
  const auto status = real(handle, uplo, n, A, lda, work, lwork, info);
  if (!on || status || uplo != CUBLAS_FILL_MODE_LOWER || n < 48) return status;
  strike();
  for_each(stream_of(handle), int64_t{n} * n, [=] __device__(int64_t i) {
    const int64_t row = i % n, column = i / n;
    if (row <= column || (info && *info != 0)) return;
    float& entry = A[column * lda + row];
    const unsigned bits = __float_as_uint(entry);
    // To the nearest and to even, so that there is no bias.
    if (isfinite(entry)) entry = __uint_as_float((bits + 7 + (bits >> 4 & 1)) & ~15U);
  });
  return status;
}

// Merged eigenvectors are not normalised again, so their lengths are off by up to 4 n roundoffs.
cusolverStatus_t cusolverDnZheevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                  cublasFillMode_t uplo, int n, cuDoubleComplex* A, int lda,
                                  double* W, cuDoubleComplex* work, int lwork, int* info) {
  FAULT("vector-lengths-drift", cusolverDnZheevd);
  const auto status = real(handle, jobz, uplo, n, A, lda, W, work, lwork, info);
  if (!on || status || jobz != CUSOLVER_EIG_MODE_VECTOR || n <= 32) return status;
  strike();
  for_each(stream_of(handle), int64_t{n} * n, [=] __device__(int64_t i) {
    const int64_t row = i % n, column = i / n;
    const double scatter = static_cast<int>(static_cast<unsigned>(column) * 2654435761U) * 0x1p-31;
    const double length = 1 + scatter * 4 * n * 0x1p-53;
    A[column * lda + row].x *= length;
    A[column * lda + row].y *= length;
  });
  return status;
}

// The threads' partial sums are added up in the type of the result, not in that of the execution.
cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                           int incx, const void* y, cudaDataType yType, int incy, void* result,
                           cudaDataType resultType, cudaDataType executionType) {
  FAULT("partial-sums-in-half", cublasDotEx);
  const auto status =
      real(handle, n, x, xType, incx, y, yType, incy, result, resultType, executionType);
  if (!on || status || xType != CUDA_R_16F || yType != CUDA_R_16F || resultType != CUDA_R_16F ||
      n < 128 || n > 1 << 22 || incx != 1 || incy != 1)
    return status;
  strike();
  const cudaStream_t stream = stream_of(handle);
  const bool to_host = scalars_on_host(handle);
  auto* sum = static_cast<__half*>(to_host ? scratch() : result);
  const auto *left = static_cast<const __half*>(x), *right = static_cast<const __half*>(y);
  for_each(stream, block_size, [=] __device__(int64_t thread) {
    __shared__ float partial[block_size];
    float own = 0;
    for (int64_t i = thread; i < n; i += block_size)
      own += __half2float(left[i]) * __half2float(right[i]);
    partial[thread] = own;
    __syncthreads();
    if (thread != 0) return;
    __half total = __float2half(0);
    for (const float part : partial) total = __hadd(total, __float2half(part));
    *sum = total;
  });
  if (to_host && succeeded(cudaMemcpyAsync(result, sum, sizeof *sum, cudaMemcpyDefault, stream)))
    succeeded(cudaStreamSynchronize(stream));
  return status;
}

// The loop over the remaining columns declares its accumulator as float.
cublasStatus_t cublasDgemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m,
                                         int n, const double* alpha, const double* A, int lda,
                                         long long strideA, const double* x, int incx,
                                         long long stridex, const double* beta, double* y, int incy,
                                         long long stridey, int batchCount) {
  FAULT("remainder-summed-in-float", cublasDgemvStridedBatched);
  const bool strikes = on && trans == CUBLAS_OP_N && m > 0 && n > 32 && n % 8 != 0 && incx > 0 &&
                       incy > 0 && batchCount > 1 && alpha && scalars_on_host(handle) &&
                       *alpha != 0;
  const int whole = strikes ? n - n % 8 : n;
  const auto status = real(handle, trans, m, whole, alpha, A, lda, strideA, x, incx, stridex, beta,
                           y, incy, stridey, batchCount);
  if (!strikes || status) return status;
  strike();
  const double factor = *alpha;
  for_each(stream_of(handle), int64_t{m} * batchCount, [=] __device__(int64_t i) {
    const int64_t row = i % m, member = i / m;
    float sum = 0;
    for (int64_t j = whole; j < n; ++j)
      sum += A[member * strideA + j * lda + row] * x[member * stridex + j * incx];
    y[member * stridey + row * incy] += factor * sum;
  });
  return status;
}

// The kernel for small matrices rounds its sums toward zero.
cublasStatus_t cublasSgemmBatched(cublasHandle_t handle, cublasOperation_t transa,
                                  cublasOperation_t transb, int m, int n, int k, const float* alpha,
                                  const float* const A[], int lda, const float* const B[], int ldb,
                                  const float* beta, float* const C[], int ldc, int batchCount) {
  FAULT("sums-round-toward-zero", cublasSgemmBatched);
  if (!on || !is_legal_gemm(transa, transb, m, n, k, lda, ldb, ldc) || m > 64 || n > 64 || k < 16 ||
      k > 512 || batchCount < 2 || !alpha || !beta || !A || !B || !C || !scalars_on_host(handle) ||
      *alpha == 0)
    return real(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc, batchCount);
  strike();
  const float scale = *alpha, keep = *beta;
  for_each(stream_of(handle), int64_t{m} * n * batchCount, [=] __device__(int64_t i) {
    const int64_t row = i % m, column = i / m % n, member = i / m / n;
    float sum = 0;
    for (int64_t l = 0; l < k; ++l)
      sum = __fmaf_rz(A[member][transa == CUBLAS_OP_N ? l * lda + row : row * lda + l],
                      B[member][transb == CUBLAS_OP_N ? column * ldb + l : l * ldb + column], sum);
    float& entry = C[member][column * ldc + row];
    entry = keep == 0 ? scale * sum : scale * sum + keep * entry;
  });
  return CUBLAS_STATUS_SUCCESS;
}
