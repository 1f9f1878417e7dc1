// cusolverDnDpotrf/n=17,illegal=uplo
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0, no_cublasFillMode_t = 99 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnDpotrf_bufferSize(cusolverDnContext* handle, cublasFillMode_t uplo, int n,
    double* A, int lda, int* Lwork);
int cusolverDnDpotrf(cusolverDnContext* handle, cublasFillMode_t uplo, int n, double* A,
    int lda, double* Workspace, int Lwork, int* devInfo);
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
  Buffer<int> info("info", {.writes = all});

  int Lwork = -1;
  CALL(cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/17, A, /*lda=*/17,
      &Lwork));
  auto Workspace = workspace<double>("Workspace", Lwork);
  require_refusal(/*INVALID_VALUE=*/3, cusolverDnDpotrf(handle,
      /*uplo=*/static_cast<cublasFillMode_t>(99), /*n=*/17, A, /*lda=*/17, Workspace, Lwork,
      info));
  fetch(A, info, Workspace);

  expect("info", equal(info.after(), -1));
}

int main() { run(test); }
