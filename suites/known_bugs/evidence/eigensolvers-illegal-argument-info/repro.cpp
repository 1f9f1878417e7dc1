// cusolverDnDsyevd/n=17,illegal=n
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.4/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-12.4/nvidia/cusparse/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cusparse/lib -l:libcusparse.so.12 -L/opt/cuda-12.4/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12 -L/opt/cuda-12.4/nvidia/nvjitlink/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/nvjitlink/lib -l:libnvJitLink.so.12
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
  Buffer<double> A("A", {.rows = 17, .cols = 17, .ld = 17, .reads = lower, .writes = all},
      npy<double>("A.npy"));
  Buffer<double> W("W", {.rows = 17, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnDsyevd_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
      /*n=*/17, A, /*lda=*/17, W, &lwork));
  auto work = workspace<double>("work", lwork);
  require_refusal(/*INVALID_VALUE=*/3, cusolverDnDsyevd(handle, CUSOLVER_EIG_MODE_VECTOR,
      CUBLAS_FILL_MODE_LOWER, /*n=*/-1, A, /*lda=*/17, W, work, lwork, info));
  fetch(A, W, info, work);

  expect("info", equal(info.after(), -3));
}

int main() { run(test); }
