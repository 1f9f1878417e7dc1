// cusolverDnDsytrd/n=17,scale=tiny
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
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnDsytrd_bufferSize(cusolverDnContext* handle, cublasFillMode_t uplo, int n,
    const double* A, int lda, const double* d, const double* e, const double* tau, int* lwork);
int cusolverDnDsytrd(cusolverDnContext* handle, cublasFillMode_t uplo, int n, double* A,
    int lda, double* d, double* e, double* tau, double* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 17, .cols = 17, .ld = 17, .reads = lower, .writes = lower},
      npy<double>("A.npy"));
  Buffer<double> D("D", {.rows = 17, .writes = all});
  Buffer<double> E("E", {.rows = 16, .writes = all});
  Buffer<double> tau("tau", {.rows = 16, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnDsytrd_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/17, A, /*lda=*/17, D, E,
      tau, &lwork));
  auto work = workspace<double>("work", lwork);
  CALL(cusolverDnDsytrd(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/17, A, /*lda=*/17, D, E, tau, work,
      lwork, info));
  fetch(A, D, E, tau, info, work);

  expect("info", equal(info.after(), 0));
  const Matrix q_factor_A =
      q_factor(submatrix(A.after(), 0, -1, 17, 17), submatrix(tau.after(), -1, 0, 17, 1));
  expect("residual", near(q_factor_A * hermitian_from(diagonal_matrix(D.after(), 17, 0) + diagonal_matrix(E.after(), 17, 1), upper) * adjoint(q_factor_A),
      hermitian_from(A.before(), lower), {.threshold = 60, .unit = 17 * 0x1p-52}));
  expect("orthogonality", orthogonal(q_factor_A, {.threshold = 60, .unit = 0x1p-52}));
  expect("diagonal", equal(real_part(diagonal_of(A.after())), D.after()));
  expect("off-diagonal", equal(diagonal_of(submatrix(A.after(), 1, 0, 16, 16)), E.after()));
}

int main() { run(test); }
