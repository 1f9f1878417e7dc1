// cusolverDnXgeqrf/m=2,n=2,type=Z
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
enum cudaDataType_t { CUDA_C_64F = 5 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXgeqrf_bufferSize(cusolverDnContext* handle, cusolverDnParams* params, long m,
    long n, cudaDataType_t dataTypeA, const void* A, long lda, cudaDataType_t dataTypeTau,
    const void* tau, cudaDataType_t computeType, size_t* workspaceInBytesOnDevice,
    size_t* workspaceInBytesOnHost);
int cusolverDnXgeqrf(cusolverDnContext* handle, cusolverDnParams* params, long m, long n,
    cudaDataType_t dataTypeA, void* A, long lda, cudaDataType_t dataTypeTau, void* tau,
    cudaDataType_t computeType, void* bufferOnDevice, size_t workspaceInBytesOnDevice,
    void* bufferOnHost, size_t workspaceInBytesOnHost, int* info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> A("A", {.rows = 2, .cols = 2, .ld = 2, .reads = all,
      .writes = all}, {
      {-0.826539921331032, 0.6185124034395588}, {0.3715780341125048, -0.1974791266881053},
      {-0.7997912730426375, 0.06280846162700038}, {-0.03271866035837867, -0.9945753171253109},
  });
  Buffer<std::complex<double>> tau("tau", {.rows = 2, .writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXgeqrf_bufferSize(handle, params, /*m=*/2, /*n=*/2, CUDA_C_64F, A, /*lda=*/2,
      CUDA_C_64F, tau, CUDA_C_64F, &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  if (workspaceInBytesOnDevice > 689988864.0)
    expect("workspace-size", "workspaceInBytesOnDevice is " + std::to_string(workspaceInBytesOnDevice));
  if (workspaceInBytesOnHost > 689988864.0)
    expect("workspace-size", "workspaceInBytesOnHost is " + std::to_string(workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXgeqrf(handle, params, /*m=*/2, /*n=*/2, CUDA_C_64F, A, /*lda=*/2, CUDA_C_64F,
      tau, CUDA_C_64F, bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost,
      workspaceInBytesOnHost, info));
  fetch(A, tau, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  expect("info", equal(info.after(), 0));
  const Matrix q_factor_A = q_factor(A.after(), tau.after());
  expect("residual", near(q_factor_A * upper_factor(A.after(), 0), A.before(),
      {.threshold = 30, .unit = 2 * 0x1p-53}));
  expect("orthogonality", orthogonal(q_factor_A, {.threshold = 30, .unit = 0x1p-53}));
}

int main() { run(test); }
