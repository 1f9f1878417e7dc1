// cusolverDnDsyevd/n=5,matrix=binary,scale=tiny,seed=1017
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/usr/local/cuda-13.0/targets/x86_64-linux/lib -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcusolver.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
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
  Buffer<double> A("A", {.rows = 5, .cols = 5, .ld = 5, .reads = lower, .writes = all}, {
      0, 2.505210450011216e-293, 2.505210450011216e-293, 2.505210450011216e-293,
      2.505210450011216e-293,
      2.505210450011216e-293, 0, 0, 2.505210450011216e-293, 2.505210450011216e-293,
      2.505210450011216e-293, 0, 2.505210450011216e-293, 2.505210450011216e-293,
      2.505210450011216e-293,
      2.505210450011216e-293, 2.505210450011216e-293, 2.505210450011216e-293, 0, 0,
      2.505210450011216e-293, 2.505210450011216e-293, 2.505210450011216e-293, 0,
      2.505210450011216e-293,
  });
  Buffer<double> W("W", {.rows = 5, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnDsyevd_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
      /*n=*/5, A, /*lda=*/5, W, &lwork));
  auto work = workspace<double>("work", lwork);
  CALL(cusolverDnDsyevd(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, /*n=*/5, A,
      /*lda=*/5, W, work, lwork, info));
  fetch(A, W, info, work);

  const Stack lapack_eigenvalues{/*rows=*/5, /*cols=*/1, {
      -4.053515657089565e-293, -2.868723228331266e-293, 1.1925393044825001e-293,
      1.5483052070783507e-293, 9.191815273882412e-293,
  }};
  expect("info", equal(info.after(), 0));
  expect("eigenvalues", near(transpose(W.after()), transpose(lapack_eigenvalues[0]),
      {.threshold = 60, .unit = 5 * 0x1p-52}));
  expect("order", ascending(W.after()));
  expect("orthogonality", orthogonal(A.after(), {.threshold = 60, .unit = 0x1p-52}));
  expect("residual", near(scale_columns(A.after(), W.after()) * adjoint(A.after()),
      hermitian_from(A.before(), lower), {.threshold = 60, .unit = 5 * 0x1p-52}));
}

int main() { run(test); }
