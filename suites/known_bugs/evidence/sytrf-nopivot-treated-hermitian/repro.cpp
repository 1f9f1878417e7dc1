// cusolverDnZsytrf/n=8,pivots=no
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-13.2/nvidia/cu13/lib -Wl,-rpath,/opt/cuda-13.2/nvidia/cu13/lib -l:libcusolver.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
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
int cusolverDnZsytrf_bufferSize(cusolverDnContext* handle, int n, double2* A, int lda,
    int* lwork);
int cusolverDnZsytrf(cusolverDnContext* handle, cublasFillMode_t uplo, int n, double2* A,
    int lda, int* ipiv, double2* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> A("A", {.rows = 8, .cols = 8, .ld = 8, .reads = lower,
      .writes = all}, npy<std::complex<double>>("A.npy"));
  Buffer<int> ipiv("ipiv", {.rows = 0, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnZsytrf_bufferSize(handle, /*n=*/8, A, /*lda=*/8, &lwork));
  auto work = workspace<std::complex<double>>("work", lwork);
  CALL(cusolverDnZsytrf(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/8, A, /*lda=*/8, /*ipiv=*/nullptr,
      work, lwork, info));
  fetch(A, ipiv, info, work);

  const Stack lapack_no_pivots{/*rows=*/8, /*cols=*/1, {
      1, 2, 3, 4, 5, 6, 7, 8,
  }};
  expect("info", one_of(info.after(), ldl_infos(A.after(), lapack_no_pivots[0])));
  if (info.after().integer() == 0)
    expect("residual", near(ldl_product(A.after(), lapack_no_pivots[0], lower, 0),
        symmetric_from(A.before(), lower), {.threshold = 30, .unit = 8 * 0x1p-53}));
}

int main() { run(test); }
