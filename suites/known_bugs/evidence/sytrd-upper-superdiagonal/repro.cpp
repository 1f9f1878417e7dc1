// cusolverDnSsytrd/n=2,uplo=U,matrix=identity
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_UPPER = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnSsytrd_bufferSize(cusolverDnContext* handle, cublasFillMode_t uplo, int n,
    const float* A, int lda, const float* d, const float* e, const float* tau, int* lwork);
int cusolverDnSsytrd(cusolverDnContext* handle, cublasFillMode_t uplo, int n, float* A, int lda,
    float* d, float* e, float* tau, float* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 2, .cols = 2, .ld = 2, .reads = upper, .writes = upper}, {
      1, 0,
      0, 1,
  });
  Buffer<float> D("D", {.rows = 2, .writes = all});
  Buffer<float> E("E", {.writes = all});
  Buffer<float> tau("tau", {.writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnSsytrd_bufferSize(handle, CUBLAS_FILL_MODE_UPPER, /*n=*/2, A, /*lda=*/2, D, E,
      tau, &lwork));
  auto work = workspace<float>("work", lwork);
  CALL(cusolverDnSsytrd(handle, CUBLAS_FILL_MODE_UPPER, /*n=*/2, A, /*lda=*/2, D, E, tau, work,
      lwork, info));
  fetch(A, D, E, tau, info, work);

  expect("info", equal(info.after(), 0));
  const Matrix flipped_A =
      flipped(q_factor(submatrix(flipped(A.after()), 0, -1, 2, 2), submatrix(flipped(tau.after()), -1, 0, 2, 1)));
  expect("residual", near(flipped_A * hermitian_from(diagonal_matrix(D.after(), 2, 0) + diagonal_matrix(E.after(), 2, 1), upper) * adjoint(flipped_A),
      hermitian_from(A.before(), upper), {.threshold = 60, .unit = 2 * 0x1p-23}));
  expect("orthogonality", orthogonal(flipped_A, {.threshold = 60, .unit = 0x1p-23}));
  expect("diagonal", equal(real_part(diagonal_of(A.after())), D.after()));
  expect("off-diagonal", equal(diagonal_of(submatrix(A.after(), 0, 1, 1, 1)), E.after()));
}

int main() { run(test); }
