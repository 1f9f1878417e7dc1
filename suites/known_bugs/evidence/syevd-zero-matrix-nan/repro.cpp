// cusolverDnDsyevd/n=2,matrix=zero
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.8/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-12.8/nvidia/cusparse/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cusparse/lib -l:libcusparse.so.12 -L/opt/cuda-12.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12 -L/opt/cuda-12.8/nvidia/nvjitlink/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/nvjitlink/lib -l:libnvJitLink.so.12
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
int cusolverDnDsyevd_bufferSize(cusolverDnContext* handle, cusolverEigMode_t jobz,
    cublasFillMode_t uplo, int n, const double* A, int lda, const double* W, int* lwork);
int cusolverDnDsyevd(cusolverDnContext* handle, cusolverEigMode_t jobz, cublasFillMode_t uplo,
    int n, double* A, int lda, double* W, double* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 2, .cols = 2, .ld = 2, .reads = lower, .writes = all},
      every_entry(0));
  Buffer<double> W("W", {.rows = 2, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnDsyevd_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
      /*n=*/2, A, /*lda=*/2, W, &lwork));
  auto work = workspace<double>("work", lwork);
  CALL(cusolverDnDsyevd(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, /*n=*/2, A,
      /*lda=*/2, W, work, lwork, info));
  fetch(A, W, info, work);

  const Stack lapack_eigenvalues{/*rows=*/2, /*cols=*/1, every_entry(0)};
  expect("info", equal(info.after(), 0));
  expect("eigenvalues", near(transpose(W.after()), transpose(lapack_eigenvalues[0]),
      {.threshold = 60, .unit = 2 * 0x1p-52}));
  expect("order", ascending(W.after()));
  expect("orthogonality", orthogonal(A.after(), {.threshold = 60, .unit = 0x1p-52}));
  expect("residual", near(scale_columns(A.after(), W.after()) * adjoint(A.after()),
      hermitian_from(A.before(), lower), {.threshold = 60, .unit = 2 * 0x1p-52}));
}

int main() { run(test); }
