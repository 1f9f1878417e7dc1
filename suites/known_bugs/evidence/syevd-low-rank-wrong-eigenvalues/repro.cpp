// cusolverDnSsyevd/n=8,matrix=ones
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublas.so.11 -l:libcublasLt.so.11
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnSsyevd_bufferSize(cusolverDnContext* handle, cusolverEigMode_t jobz,
    cublasFillMode_t uplo, int n, const float* A, int lda, const float* W, int* lwork);
int cusolverDnSsyevd(cusolverDnContext* handle, cusolverEigMode_t jobz, cublasFillMode_t uplo,
    int n, float* A, int lda, float* W, float* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 8, .cols = 8, .ld = 8, .reads = lower, .writes = all},
      every_entry(1));
  Buffer<float> W("W", {.rows = 8, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnSsyevd_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
      /*n=*/8, A, /*lda=*/8, W, &lwork));
  auto work = workspace<float>("work", lwork);
  CALL(cusolverDnSsyevd(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, /*n=*/8, A,
      /*lda=*/8, W, work, lwork, info));
  fetch(A, W, info, work);

  const Stack lapack_eigenvalues{/*rows=*/8, /*cols=*/1, {
      -1.8271509983509473e-16, -1.0086696172427466e-31, -1.9122298703366582e-48,
      -1.0352198005983139e-82, 3.060351443174036e-50, 2.259348571648216e-33, 4.04759704760126e-16,
      8,
  }};
  expect("info", equal(info.after(), 0));
  expect("eigenvalues", near(transpose(W.after()), transpose(lapack_eigenvalues[0]),
      {.threshold = 60, .unit = 8 * 0x1p-23}));
  expect("order", ascending(W.after()));
  expect("orthogonality", orthogonal(A.after(), {.threshold = 60, .unit = 0x1p-23}));
  expect("residual", near(scale_columns(A.after(), W.after()) * adjoint(A.after()),
      hermitian_from(A.before(), lower), {.threshold = 60, .unit = 8 * 0x1p-23}));
}

int main() { run(test); }
