// cusolverDnXstedc/n=3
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
struct cusolverDnParams;
enum cudaDataType_t { CUDA_R_32F = 0 };
enum cusolverEigComp_t { CUSOLVER_EIG_COMP_I = 11 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXstedc_bufferSize(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigComp_t compz, long n, cudaDataType_t dataTypeD, void* D, void* E,
    cudaDataType_t dataTypeZ, void* Z, long ldz, cudaDataType_t computeType,
    size_t* workspaceInBytesOnDevice, size_t* workspaceInBytesOnHost);
int cusolverDnXstedc(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigComp_t compz, long n, cudaDataType_t dataTypeD, void* D, void* E,
    cudaDataType_t dataTypeZ, void* Z, long ldz, cudaDataType_t computeType,
    void* bufferOnDevice, size_t workspaceInBytesOnDevice, void* bufferOnHost,
    size_t workspaceInBytesOnHost, int* info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> D("D", {.rows = 3, .reads = all, .writes = all}, {
      -0.12476571, 0.29237205, 0.2394847,
  });
  Buffer<float> E("E", {.rows = 2, .reads = all, .writes = all}, {
      -0.5315705, 0.3092219,
  });
  Buffer<float> Z("Z", {.rows = 3, .cols = 3, .ld = 3, .writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXstedc_bufferSize(handle, params, CUSOLVER_EIG_COMP_I, /*n=*/3, CUDA_R_32F, D, E,
      CUDA_R_32F, Z, /*ldz=*/3, CUDA_R_32F, &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXstedc(handle, params, CUSOLVER_EIG_COMP_I, /*n=*/3, CUDA_R_32F, D, E,
      CUDA_R_32F, Z, /*ldz=*/3, CUDA_R_32F, bufferOnDevice, workspaceInBytesOnDevice,
      bufferOnHost, workspaceInBytesOnHost, info));
  fetch(D, E, Z, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_eigenvalues{/*rows=*/3, /*cols=*/1, {
      -0.5297169899669508, 0.15586055402655954, 0.7809474723793333,
  }};
  expect("info", equal(info.after(), 0));
  expect("eigenvalues", near(transpose(D.after()), transpose(lapack_eigenvalues[0]),
      {.threshold = 60, .unit = 3 * 0x1p-23}));
  expect("order", ascending(D.after()));
  expect("orthogonality", orthogonal(Z.after(), {.threshold = 60, .unit = 0x1p-23}));
  expect("residual", near(scale_columns(Z.after(), D.after()) * adjoint(Z.after()),
      hermitian_from(diagonal_matrix(D.before(), 3, 0) + diagonal_matrix(E.before(), 3, 1), upper),
      {.threshold = 60, .unit = 3 * 0x1p-23}));
}

int main() { run(test); }
