// cusolverDnDsytrf/n=16,pivots=no,uplo=U,matrix=zero_middle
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_UPPER = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnDsytrf_bufferSize(cusolverDnContext* handle, int n, double* A, int lda,
    int* lwork);
int cusolverDnDsytrf(cusolverDnContext* handle, cublasFillMode_t uplo, int n, double* A,
    int lda, int* ipiv, double* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 16, .cols = 16, .ld = 16, .reads = upper, .writes = all},
      npy<double>("A.npy"));
  Buffer<int> ipiv("ipiv", {.rows = 0, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnDsytrf_bufferSize(handle, /*n=*/16, A, /*lda=*/16, &lwork));
  auto work = workspace<double>("work", lwork);
  CALL(cusolverDnDsytrf(handle, CUBLAS_FILL_MODE_UPPER, /*n=*/16, A, /*lda=*/16, /*ipiv=*/nullptr,
      work, lwork, info));
  fetch(A, ipiv, info, work);

  const Stack lapack_no_pivots{/*rows=*/16, /*cols=*/1, {
      1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
  }};
  expect("info", one_of(info.after(), ldl_infos(A.after(), lapack_no_pivots[0])));
  if (info.after().integer() == 0)
    expect("residual", near(ldl_product(A.after(), lapack_no_pivots[0], upper, 0),
        symmetric_from(A.before(), upper), {.threshold = 30, .unit = 16 * 0x1p-53}));
}

int main() { run(test); }
