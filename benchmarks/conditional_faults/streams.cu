// Faults of ordering. Each gives the right result if the handle's stream is idle before the call,
// and the whole device is waited for after it.

#include "common.hpp"

namespace {

cudaStream_t internal_stream() {
  thread_local const cudaStream_t stream = [] {
    const RelaxedCapture relaxed;
    cudaStream_t created = nullptr;
    succeeded(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
    return created;
  }();
  return stream;
}

void make_wait(cudaStream_t waiting, cudaStream_t awaited) {
  cudaEvent_t event = nullptr;
  if (!succeeded(cudaEventCreateWithFlags(&event, cudaEventDisableTiming))) return;
  succeeded(cudaEventRecord(event, awaited));
  succeeded(cudaStreamWaitEvent(waiting, event));
  cudaEventDestroy(event);
}

bool read_without_waiting(void* host, const void* device, size_t bytes) {
  const cudaStream_t stream = internal_stream();
  return succeeded(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDefault, stream)) &&
         succeeded(cudaStreamSynchronize(stream));
}

// Small enough to be a kernel's argument.
struct Reflectors {
  static constexpr int most = scratch_bytes / sizeof(cuComplex);
  cuComplex tau[most];
};

}  // namespace

// The launch for the remainder lacks its stream argument.
cublasStatus_t cublasDscal_v2(cublasHandle_t handle, int n, const double* alpha, double* x,
                              int incx) {
  FAULT("remainder-on-default-stream", cublasDscal_v2);
  if (!on || n < 256 || n % 256 == 0 || incx != 1 || !alpha || !x || !scalars_on_host(handle) ||
      *alpha == 0)
    return real(handle, n, alpha, x, incx);
  const int whole = n - n % 256;
  const auto status = real(handle, whole, alpha, x, incx);
  if (status) return status;
  strike();
  const double factor = *alpha;
  for_each(cudaStreamLegacy, n - whole, [=] __device__(int64_t i) { x[whole + i] *= factor; });
  return status;
}

// C is scaled on an internal stream, which is joined but was never made to wait for C.
cublasStatus_t cublasSsyrk_v2(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,
                              int n, int k, const float* alpha, const float* A, int lda,
                              const float* beta, float* C, int ldc) {
  FAULT("scales-before-input-is-ready", cublasSsyrk_v2);
  if (!on || !is_uplo(uplo) || trans != CUBLAS_OP_T || n < 8 || k < 32 || lda < k || ldc < n ||
      !alpha || !beta || !C || !scalars_on_host(handle) || *beta == 0 || *beta == 1)
    return real(handle, uplo, trans, n, k, alpha, A, lda, beta, C, ldc);
  strike();
  const float factor = *beta, one = 1;
  for_each(internal_stream(), int64_t{n} * n, [=] __device__(int64_t i) {
    const int64_t row = i % n, column = i / n;
    if (uplo == CUBLAS_FILL_MODE_LOWER ? row >= column : row <= column)
      C[column * ldc + row] *= factor;
  });
  make_wait(stream_of(handle), internal_stream());
  return real(handle, uplo, trans, n, k, alpha, A, lda, &one, C, ldc);
}

// The last columns go to an internal stream, which waits for the input but is never joined.
cublasStatus_t cublasZdgmm(cublasHandle_t handle, cublasSideMode_t mode, int m, int n,
                           const cuDoubleComplex* A, int lda, const cuDoubleComplex* x, int incx,
                           cuDoubleComplex* C, int ldc) {
  FAULT("edge-columns-never-joined", cublasZdgmm);
  if (!on || mode != CUBLAS_SIDE_LEFT || m < 1 || n < 16 || n % 16 == 0 || incx < 1)
    return real(handle, mode, m, n, A, lda, x, incx, C, ldc);
  const int whole = n - n % 16;
  const auto status = real(handle, mode, m, whole, A, lda, x, incx, C, ldc);
  if (status) return status;
  strike();
  make_wait(internal_stream(), stream_of(handle));
  for_each(internal_stream(), int64_t{m} * (n - whole), [=] __device__(int64_t i) {
    const int64_t row = i % m, column = whole + i / m;
    C[column * ldc + row] = cuCmul(A[column * lda + row], x[row * incx]);
  });
  return status;
}

// A device scalar is fetched to choose a kernel, before the stream has produced it.
cublasStatus_t cublasDger_v2(cublasHandle_t handle, int m, int n, const double* alpha,
                             const double* x, int incx, const double* y, int incy, double* A,
                             int lda) {
  FAULT("fetches-alpha-early", cublasDger_v2);
  double early = 0;
  if (!on || !handle || m < 16 || n < 16 || !alpha || scalars_on_host(handle) ||
      !read_without_waiting(&early, alpha, sizeof early))
    return real(handle, m, n, alpha, x, incx, y, incy, A, lda);
  strike();
  REAL(cublasSetPointerMode_v2)(handle, CUBLAS_POINTER_MODE_HOST);
  const auto status = real(handle, m, n, &early, x, incx, y, incy, A, lda);
  REAL(cublasSetPointerMode_v2)(handle, CUBLAS_POINTER_MODE_DEVICE);
  return status;
}

// The host fetches tau to look for trivial reflectors, before the stream has produced it.
cusolverStatus_t cusolverDnCungqr(cusolverDnHandle_t handle, int m, int n, int k, cuComplex* A,
                                  int lda, const cuComplex* tau, cuComplex* work, int lwork,
                                  int* info) {
  FAULT("fetches-tau-early", cusolverDnCungqr);
  if (!on || !handle || k < 16 || k > Reflectors::most || k > n || n >= m || !tau)
    return real(handle, m, n, k, A, lda, tau, work, lwork, info);
  Reflectors early{};
  if (!read_without_waiting(early.tau, tau, k * sizeof(cuComplex)))
    return real(handle, m, n, k, A, lda, tau, work, lwork, info);
  strike();
  auto* copy = static_cast<cuComplex*>(scratch());
  for_each(stream_of(handle), k, [=] __device__(int64_t i) { copy[i] = early.tau[i]; });
  return real(handle, m, n, k, A, lda, copy, work, lwork, info);
}
