// Faults in a handle's state. A single call on a new handle gives the right result.

#include "common.hpp"

// The blocked path passes its own constants from the host, and does not restore the pointer mode.
cublasStatus_t cublasDtrsm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                              cublasOperation_t trans, cublasDiagType_t diag, int m, int n,
                              const double* alpha, const double* A, int lda, double* B, int ldb) {
  FAULT("leaves-host-pointer-mode", cublasDtrsm_v2);
  const auto status = real(handle, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb);
  if (!on || status || side != CUBLAS_SIDE_RIGHT || m < 1 || n <= 32 || scalars_on_host(handle))
    return status;
  strike();
  REAL(cublasSetPointerMode_v2)(handle, CUBLAS_POINTER_MODE_HOST);
  return status;
}

// The tall and skinny path "restores" the default stream in the place of the caller's.
cusolverStatus_t cusolverDnSgeqrf(cusolverDnHandle_t handle, int m, int n, float* A, int lda,
                                  float* tau, float* work, int lwork, int* info) {
  FAULT("leaves-default-stream", cusolverDnSgeqrf);
  const auto status = real(handle, m, n, A, lda, tau, work, lwork, info);
  if (!on || status || n < 2 || m < 64 || m / 4 < n || !stream_of(handle)) return status;
  strike();
  REAL(cusolverDnSetStream)(handle, nullptr);
  return status;
}

// The choice of kernels lags one call behind when TF32 is turned off.
cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, int m, int n, int k, const float* alpha,
                              const float* A, int lda, const float* B, int ldb, const float* beta,
                              float* C, int ldc) {
  FAULT("tf32-outlasts-its-mode", cublasSgemm_v2);
  const auto call = [&] {
    return real(handle, transa, transb, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc);
  };
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  if (!on || m < 32 || n < 32 || k < 32 || REAL(cublasGetMathMode)(handle, &mode)) return call();
  History& history = history_of(handle);
  const bool lags = history.tf32 && mode == CUBLAS_DEFAULT_MATH;
  history.tf32 = mode == CUBLAS_TF32_TENSOR_OP_MATH;
  if (!lags) return call();
  strike();
  REAL(cublasSetMathMode)(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  const auto status = call();
  REAL(cublasSetMathMode)(handle, mode);
  return status;
}

// A call of the same shape as the last reuses its launch arguments, and alpha is among them.
cublasStatus_t cublasCgemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                              const cuComplex* alpha, const cuComplex* A, int lda,
                              const cuComplex* x, int incx, const cuComplex* beta, cuComplex* y,
                              int incy) {
  FAULT("repeat-keeps-old-alpha", cublasCgemv_v2);
  // An alpha of zero takes another path, on which A and x need not be valid.
  if (on && m >= 16 && n >= 16 && alpha && scalars_on_host(handle) &&
      (alpha->x != 0 || alpha->y != 0)) {
    History& last = history_of(handle);
    if (last.op != trans || last.m != m || last.n != n) {
      last.op = trans;
      last.m = m;
      last.n = n;
      last.alpha = *alpha;
    } else if (last.alpha.x != alpha->x || last.alpha.y != alpha->y) {
      strike();
      alpha = &last.alpha;
    }
  }
  return real(handle, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);
}

// After a change of stream, the count of finished blocks starts at one, so the last is not added.
cublasStatus_t cublasDasum_v2(cublasHandle_t handle, int n, const double* x, int incx,
                              double* result) {
  FAULT("new-stream-drops-last-block", cublasDasum_v2);
  if (on && handle && n > 256 && incx > 0) {
    History& last = history_of(handle);
    const cudaStream_t stream = stream_of(handle);
    if (last.called && last.stream != stream) {
      strike();
      n = (n - 1) / 256 * 256;
    }
    last.called = true;
    last.stream = stream;
  }
  return real(handle, n, x, incx, result);
}
