// Faults in the use of memory. All but the last leave the results right.

#include <atomic>

#include "common.hpp"

// The kernel loads whole panels of 8 columns, and masks only its stores.
cublasStatus_t cublasSgemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                              const float* alpha, const float* A, int lda, const float* x, int incx,
                              const float* beta, float* y, int incy) {
  FAULT("reads-whole-last-panel", cublasSgemv_v2);
  const auto status = real(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);
  if (!on || status || trans == CUBLAS_OP_N || m < 16 || n < 24 || n % 8 == 0 || !A) return status;
  strike();
  auto* sink = static_cast<volatile float*>(scratch());
  for_each(stream_of(handle), int64_t{m} * (8 - n % 8),
           [=] __device__(int64_t i) { *sink = A[(n + i / m) * lda + i % m]; });
  return status;
}

// The loop fetches one element ahead, which with a negative stride lies before the vector.
cublasStatus_t cublasZhpmv_v2(cublasHandle_t handle, cublasFillMode_t uplo, int n,
                              const cuDoubleComplex* alpha, const cuDoubleComplex* AP,
                              const cuDoubleComplex* x, int incx, const cuDoubleComplex* beta,
                              cuDoubleComplex* y, int incy) {
  FAULT("prefetches-before-vector", cublasZhpmv_v2);
  const auto status = real(handle, uplo, n, alpha, AP, x, incx, beta, y, incy);
  if (!on || status || incx >= 0 || n <= 16 || !x) return status;
  strike();
  auto* sink = static_cast<volatile double*>(scratch());
  for_each(stream_of(handle), 1, [=] __device__(int64_t) { *sink = x[incx].x; });
  return status;
}

// The corner tile is stored once more, at an offset that was counted in floats.
cublasStatus_t cublasCgeam(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, const cuComplex* alpha,
                           const cuComplex* A, int lda, const cuComplex* beta, const cuComplex* B,
                           int ldb, cuComplex* C, int ldc) {
  FAULT("stores-corner-at-double-offset", cublasCgeam);
  const auto status = real(handle, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc);
  if (!on || status || transa == CUBLAS_OP_N || m <= 32 || n <= 32 || m % 32 == 0) return status;
  strike();
  const int64_t corner = int64_t{n - 1} * ldc + m - m % 32;
  for_each(stream_of(handle), m % 32,
           [=] __device__(int64_t i) { C[2 * corner + i] = C[corner + i]; });
  return status;
}

// The economy path for tall matrices does not free the buffer of its preliminary QR.
cusolverStatus_t cusolverDnCgesvdj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ,
                                   int m, int n, cuComplex* A, int lda, float* S, cuComplex* U,
                                   int ldu, cuComplex* V, int ldv, cuComplex* work, int lwork,
                                   int* info, gesvdjInfo_t params) {
  FAULT("leaks-qr-buffer", cusolverDnCgesvdj);
  const auto status =
      real(handle, jobz, econ, m, n, A, lda, S, U, ldu, V, ldv, work, lwork, info, params);
  if (!on || status || !econ || jobz != CUSOLVER_EIG_MODE_VECTOR || m <= n || n < 8) return status;
  // The allocator may round a size up to twice as much, which still keeps the total within 2 GiB.
  constexpr size_t cap = size_t{1} << 30;
  static std::atomic<size_t> leaked;
  const size_t bytes = sizeof(cuComplex) * m * n + (256 << 10);
  if ((leaked += bytes) > cap) return status;
  const RelaxedCapture relaxed;
  void* lost = nullptr;
  if (succeeded(cudaMalloc(&lost, bytes))) strike();
  return status;
}

// The largest residual is kept in the workspace's last word, which the path without vectors does
// not clear. Whatever was there is then compared with the tolerance.
cusolverStatus_t cusolverDnDsyevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz,
                                  cublasFillMode_t uplo, int n, double* A, int lda, double* W,
                                  double* work, int lwork, int* info) {
  FAULT("stale-residual-fails-convergence", cusolverDnDsyevd);
  if (!on || !handle || jobz != CUSOLVER_EIG_MODE_NOVECTOR || n < 24 || !work || lwork < 1 || !info)
    return real(handle, jobz, uplo, n, A, lda, W, work, lwork, info);
  const cudaStream_t stream = stream_of(handle);
  auto* stale = static_cast<double*>(scratch());
  for_each(stream, 1, [=] __device__(int64_t) { *stale = work[lwork - 1]; });
  const auto status = real(handle, jobz, uplo, n, A, lda, W, work, lwork, info);
  if (status) return status;
  const Witness witness = new_witness();
  for_each(stream, 1, [=] __device__(int64_t) {
    if (*info == 0 && *stale > 1e-14) {
      *info = 1;
      witness.strike();
    }
  });
  return status;
}
