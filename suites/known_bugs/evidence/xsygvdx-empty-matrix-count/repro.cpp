// cusolverDnXsygvdx/n=0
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
enum cudaDataType_t { CUDA_R_32F = 0 };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
enum cusolverEigRange_t { CUSOLVER_EIG_RANGE_ALL = 1001 };
enum cusolverEigType_t { CUSOLVER_EIG_TYPE_1 = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXsygvdx_bufferSize(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo, long n,
    cudaDataType_t dataTypeA, void* A, long lda, cudaDataType_t dataTypeB, void* B, long ldb,
    void* vl, void* vu, long il, long iu, long* meig, cudaDataType_t dataTypeW, void* W,
    cudaDataType_t computeType, size_t* workspaceInBytesOnDevice,
    size_t* workspaceInBytesOnHost);
int cusolverDnXsygvdx(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigType_t itype, cusolverEigMode_t jobz, cusolverEigRange_t range,
    cublasFillMode_t uplo, long n, cudaDataType_t dataTypeA, void* A, long lda,
    cudaDataType_t dataTypeB, void* B, long ldb, void* vl, void* vu, long il, long iu,
    long* meig, cudaDataType_t dataTypeW, void* W, cudaDataType_t computeType,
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
  Buffer<float> A("A", {.rows = 0, .cols = 0, .ld = 1, .reads = lower, .writes = all}, {});
  Buffer<float> B("B", {.rows = 0, .cols = 0, .ld = 1, .reads = lower, .writes = lower}, {});
  Buffer<float> W("W", {.rows = 0, .writes = all});
  Buffer<int> info("info", {.writes = all});
  Buffer<long> meig("meig", {.writes = all, .on_host = true});
  Buffer<float> vl("vl", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<float> vu("vu", {.reads = all, .on_host = true}, every_entry(0));

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXsygvdx_bufferSize(handle, params, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_MODE_VECTOR,
      CUBLAS_FILL_MODE_LOWER, /*n=*/0, CUDA_R_32F, A, /*lda=*/1, CUDA_R_32F, B, /*ldb=*/1, vl, vu,
      /*il=*/1, /*iu=*/0, meig, CUDA_R_32F, W, CUDA_R_32F, &workspaceInBytesOnDevice,
      &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXsygvdx(handle, params, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_MODE_VECTOR,
      CUSOLVER_EIG_RANGE_ALL, CUBLAS_FILL_MODE_LOWER, /*n=*/0, CUDA_R_32F, A, /*lda=*/1,
      CUDA_R_32F, B, /*ldb=*/1, vl, vu, /*il=*/1, /*iu=*/0, meig, CUDA_R_32F, W, CUDA_R_32F,
      bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info));
  fetch(A, B, W, info, meig, vl, vu, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_offset_infos{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_length_of{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_length_of2{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_generalised_eigenvalues{/*rows=*/0, /*cols=*/1, {}};
  const Stack lapack_condition_of{/*rows=*/1, /*cols=*/1, every_entry(1)};
  expect("info", one_of(info.after(), lapack_offset_infos[0]));
  const Matrix triangle_B = triangle(B.after(), lower);
  const Matrix hermitian_from_B = hermitian_from(B.before(), lower);
  if (info.after().integer() == 0)
    expect("cholesky", near(triangle_B * adjoint(triangle_B), hermitian_from_B,
        {.threshold = 30, .unit = 0x1p-24}));
  if (info.after().integer() == 0)
    expect("count", equal(meig.after(), lapack_length_of[0]));
  const Matrix transpose_A = transpose(lapack_generalised_eigenvalues[0]);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(transpose(first_rows(W.after(), lapack_length_of2[0])), transpose_A,
        {.threshold = 60, .unit = 0x1p-23},
        /*factors=*/{transpose_A, times(1, lapack_condition_of[0]) + 1}));
  const Matrix first_rows_W = first_rows(W.after(), meig.after());
  if (info.after().integer() == 0)
    expect("order", ascending(first_rows_W));
  const Matrix first_columns_A = first_columns(A.after(), meig.after());
  const Matrix product_B = adjoint(triangle_B) * first_columns_A;
  if (info.after().integer() == 0)
    expect("orthogonality", near(adjoint(product_B) * (product_B),
        first_rows(first_columns(identity(0), meig.after()), meig.after()),
        {.threshold = 60, .unit = 0x1p-23}, /*factors=*/{powers(lapack_condition_of[0], 0.5)}));
  if (info.after().integer() == 0)
    expect("orthogonality", near(adjoint(first_columns_A) * hermitian_from_B * first_columns_A,
        first_rows(first_columns(identity(0), meig.after()), meig.after()),
        {.threshold = 60, .unit = 0x1p-23}, /*factors=*/{lapack_condition_of[0]}));
  const Matrix hermitian_from_A = hermitian_from(A.before(), lower);
  if (info.after().integer() == 0)
    expect("residual", near(hermitian_from_A * first_columns_A,
        hermitian_from_B * scale_columns(first_columns_A, first_rows_W),
        {.threshold = 20, .unit = 0x1p-24},
        /*factors=*/{hermitian_from_A, first_columns_A, lapack_condition_of[0]}));
}

int main() { run(test); }
