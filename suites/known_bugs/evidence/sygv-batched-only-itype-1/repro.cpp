// cusolverDnXsygvStridedBatched/n=1,type=Z,itype=2,jobz=N,matrix=ones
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cudaDataType_t { CUDA_C_64F = 5, CUDA_R_64F = 1 };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_NOVECTOR = 0 };
enum cusolverEigType_t { CUSOLVER_EIG_TYPE_2 = 2 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXsygvStridedBatched_bufferSize(cusolverDnContext* handle,
    cusolverDnParams* params, cusolverEigType_t itype, cusolverEigMode_t jobz,
    cublasFillMode_t uplo, long n, cudaDataType_t dataTypeA, void* A, long lda, long strideA,
    cudaDataType_t dataTypeB, void* B, long ldb, long strideB, cudaDataType_t dataTypeW,
    void* W, long strideW, cudaDataType_t computeType, long batchSize,
    size_t* workspaceInBytesOnDevice, size_t* workspaceInBytesOnHost);
int cusolverDnXsygvStridedBatched(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo, long n,
    cudaDataType_t dataTypeA, void* A, long lda, long strideA, cudaDataType_t dataTypeB,
    void* B, long ldb, long strideB, cudaDataType_t dataTypeW, void* W, long strideW,
    cudaDataType_t computeType, long batchSize, void* bufferOnDevice,
    size_t workspaceInBytesOnDevice, void* bufferOnHost, size_t workspaceInBytesOnHost,
    int* info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> A("A", {.rows = 1, .cols = 1, .ld = 1, .reads = lower,
      .writes = all}, every_entry({1, 0}));
  Buffer<std::complex<double>> B("B", {.rows = 1, .cols = 1, .ld = 1, .reads = lower,
      .writes = lower}, every_entry({1.2821584304589146, 0}));
  Buffer<double> W("W", {.writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXsygvStridedBatched_bufferSize(handle, params, CUSOLVER_EIG_TYPE_2,
      CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, /*n=*/1, CUDA_C_64F, A, /*lda=*/1,
      /*strideA=*/1, CUDA_C_64F, B, /*ldb=*/1, /*strideB=*/1, CUDA_R_64F, W, /*strideW=*/1,
      CUDA_C_64F, /*batchSize=*/1, &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXsygvStridedBatched(handle, params, CUSOLVER_EIG_TYPE_2,
      CUSOLVER_EIG_MODE_NOVECTOR, CUBLAS_FILL_MODE_LOWER, /*n=*/1, CUDA_C_64F, A, /*lda=*/1,
      /*strideA=*/1, CUDA_C_64F, B, /*ldb=*/1, /*strideB=*/1, CUDA_R_64F, W, /*strideW=*/1,
      CUDA_C_64F, /*batchSize=*/1, bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost,
      workspaceInBytesOnHost, info));
  fetch(A, B, W, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_offset_infos{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_generalised_eigenvalues{/*rows=*/1, /*cols=*/1, every_entry(1.2821584304589149)};
  const Stack lapack_condition_of{/*rows=*/1, /*cols=*/1, every_entry(1)};
  expect("info", one_of(info.after(), lapack_offset_infos[0]));
  const Matrix triangle_B = triangle(B.after(), lower);
  if (info.after().integer() == 0)
    expect("cholesky", near(triangle_B * adjoint(triangle_B), hermitian_from(B.before(), lower),
        {.threshold = 30, .unit = 0x1p-53}));
  const Matrix transpose_A = transpose(lapack_generalised_eigenvalues[0]);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(transpose(W.after()), transpose_A,
        {.threshold = 60, .unit = 0x1p-52},
        /*factors=*/{transpose_A, times(1, lapack_condition_of[0]) + 1}));
  if (info.after().integer() == 0)
    expect("order", ascending(W.after()));
  const Matrix adjoint_B = adjoint(triangle_B);
  const Matrix hermitian_from_A = hermitian_from(A.before(), lower);
  const Matrix euclidean_norm_B =
      euclidean_norm(adjoint_B * hermitian_from_A * adjoint(adjoint_B));
  const Matrix magnitudes_B = magnitudes(adjoint_B);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(euclidean_norm(W.after()), euclidean_norm_B,
        {.threshold = 60, .unit = 0x1p-52},
        /*factors=*/{euclidean_norm_B + times(1, euclidean_norm(magnitudes_B * magnitudes(hermitian_from_A) * adjoint(magnitudes_B)))}));
}

int main() { run(test); }
