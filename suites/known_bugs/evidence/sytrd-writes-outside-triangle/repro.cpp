// cusolverDnZhetrd/n=65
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
struct double2;
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnZhetrd_bufferSize(cusolverDnContext* handle, cublasFillMode_t uplo, int n,
    const double2* A, int lda, const double* d, const double* e, const double2* tau,
    int* lwork);
int cusolverDnZhetrd(cusolverDnContext* handle, cublasFillMode_t uplo, int n, double2* A,
    int lda, double* d, double* e, double2* tau, double2* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> A("A", {.rows = 65, .cols = 65, .ld = 65, .reads = lower,
      .writes = lower}, npy<std::complex<double>>("A.npy"));
  Buffer<double> D("D", {.rows = 65, .writes = all});
  Buffer<double> E("E", {.rows = 64, .writes = all});
  Buffer<std::complex<double>> tau("tau", {.rows = 64, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnZhetrd_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/65, A, /*lda=*/65, D, E,
      tau, &lwork));
  auto work = workspace<std::complex<double>>("work", lwork);
  CALL(cusolverDnZhetrd(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/65, A, /*lda=*/65, D, E, tau, work,
      lwork, info));
  fetch(A, D, E, tau, info, work);

  expect("info", equal(info.after(), 0));
  const Matrix q_factor_A =
      q_factor(submatrix(A.after(), 0, -1, 65, 65), submatrix(tau.after(), -1, 0, 65, 1));
  expect("residual", near(q_factor_A * hermitian_from(diagonal_matrix(D.after(), 65, 0) + diagonal_matrix(E.after(), 65, 1), upper) * adjoint(q_factor_A),
      hermitian_from(A.before(), lower), {.threshold = 60, .unit = 65 * 0x1p-52}));
  expect("orthogonality", orthogonal(q_factor_A, {.threshold = 60, .unit = 0x1p-52}));
  expect("diagonal", equal(real_part(diagonal_of(A.after())), D.after()));
  expect("off-diagonal", equal(diagonal_of(submatrix(A.after(), 1, 0, 64, 64)), E.after()));
}

int main() { run(test); }
