// cusolverDnXpolar/m=17,n=17,type=D,illegal=lda
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-13.5/nvidia/cu13/lib -Wl,-rpath,/opt/cuda-13.5/nvidia/cu13/lib -l:libcusolver.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
struct cusolverDnParams;
enum cublasFillMode_t { CUBLAS_FILL_MODE_FULL = 2 };
enum cudaDataType_t { CUDA_R_64F = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXpolar_bufferSize(cusolverDnContext* handle, cusolverDnParams* params,
    cublasFillMode_t uplo, long m, long n, cudaDataType_t dataTypeA, void* A, long lda,
    cudaDataType_t dataTypeH, void* H, long ldh, cudaDataType_t computeType,
    size_t* workspaceInBytesOnDevice, size_t* workspaceInBytesOnHost);
int cusolverDnXpolar(cusolverDnContext* handle, cusolverDnParams* params, cublasFillMode_t uplo,
    long m, long n, cudaDataType_t dataTypeA, void* A, long lda, cudaDataType_t dataTypeH,
    void* H, long ldh, cudaDataType_t computeType, void* bufferOnDevice,
    size_t workspaceInBytesOnDevice, void* bufferOnHost, size_t workspaceInBytesOnHost,
    double* res_nrm, double* A_nrmF, double* rcond, int* info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 17, .cols = 17, .ld = 17, .reads = all, .writes = all},
      npy<double>("A.npy"));
  Buffer<double> H("H", {.rows = 17, .cols = 17, .ld = 17, .writes = all});
  Buffer<double> res_nrm("res_nrm", {.reads = all, .writes = all}, every_entry(-1));
  Buffer<double> A_nrmF("A_nrmF", {.writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXpolar_bufferSize(handle, params, CUBLAS_FILL_MODE_FULL, /*m=*/17, /*n=*/17,
      CUDA_R_64F, A, /*lda=*/17, CUDA_R_64F, H, /*ldh=*/17, CUDA_R_64F, &workspaceInBytesOnDevice,
      &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  require_refusal(/*INVALID_VALUE=*/3, cusolverDnXpolar(handle, params, CUBLAS_FILL_MODE_FULL,
      /*m=*/17, /*n=*/17, CUDA_R_64F, A, /*lda=*/16, CUDA_R_64F, H, /*ldh=*/17, CUDA_R_64F,
      bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, res_nrm,
      A_nrmF, /*rcond=*/nullptr, info));
  fetch(A, H, res_nrm, A_nrmF, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  expect("info", equal(info.after(), -7));
}

int main() { run(test); }
