// cusolverDnXtrtri/n=129,type=D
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
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT = 0 };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cudaDataType_t { CUDA_R_64F = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnXtrtri_bufferSize(cusolverDnContext* handle, cublasFillMode_t uplo,
    cublasDiagType_t diag, long n, cudaDataType_t dataTypeA, void* A, long lda,
    size_t* workspaceInBytesOnDevice, size_t* workspaceInBytesOnHost);
int cusolverDnXtrtri(cusolverDnContext* handle, cublasFillMode_t uplo, cublasDiagType_t diag,
    long n, cudaDataType_t dataTypeA, void* A, long lda, void* bufferOnDevice,
    size_t workspaceInBytesOnDevice, void* bufferOnHost, size_t workspaceInBytesOnHost,
    int* devInfo);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 129, .cols = 129, .ld = 129, .reads = lower, .writes = lower},
      npy<double>("A.npy"));
  Buffer<int> info("info", {.writes = all});

  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXtrtri_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_NON_UNIT,
      /*n=*/129, CUDA_R_64F, A, /*lda=*/129, &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXtrtri(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_NON_UNIT, /*n=*/129,
      CUDA_R_64F, A, /*lda=*/129, bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost,
      workspaceInBytesOnHost, info));
  fetch(A, info, bufferOnDevice, bufferOnHost);

  expect("info", equal(info.after(), lu_info(identity(129), A.before())));
  const Matrix triangle_A = triangle(A.before(), lower);
  const Matrix triangle_A2 = triangle(A.after(), lower);
  if (lu_info(identity(129), A.before()).integer() == 0)
    expect("residual", either(near(triangle_A * triangle_A2, identity(129),
        {.threshold = 30, .unit = 129 * 0x1p-53}, /*factors=*/{triangle_A, triangle_A2}),
        near(triangle_A2 * triangle_A, identity(129), {.threshold = 30, .unit = 129 * 0x1p-53},
        /*factors=*/{triangle_A, triangle_A2})));
}

int main() { run(test); }
