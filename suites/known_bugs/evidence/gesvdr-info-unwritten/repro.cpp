// cusolverDnXgesvdr/m=14,n=14,niters=5,matrix=ones,pad=1,offset=1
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
struct cusolverDnParams;
enum cudaDataType_t { CUDA_R_32F = 0 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXgesvdr_bufferSize(cusolverDnContext* handle, cusolverDnParams* params,
    signed char jobu, signed char jobv, long m, long n, long k, long p, long niters,
    cudaDataType_t dataTypeA, const void* A, long lda, cudaDataType_t dataTypeSrand,
    const void* Srand, cudaDataType_t dataTypeUrand, const void* Urand, long ldUrand,
    cudaDataType_t dataTypeVrand, const void* Vrand, long ldVrand, cudaDataType_t computeType,
    size_t* workspaceInBytesOnDevice, size_t* workspaceInBytesOnHost);
int cusolverDnXgesvdr(cusolverDnContext* handle, cusolverDnParams* params, signed char jobu,
    signed char jobv, long m, long n, long k, long p, long niters, cudaDataType_t dataTypeA,
    void* A, long lda, cudaDataType_t dataTypeSrand, void* Srand, cudaDataType_t dataTypeUrand,
    void* Urand, long ldUrand, cudaDataType_t dataTypeVrand, void* Vrand, long ldVrand,
    cudaDataType_t computeType, void* bufferOnDevice, size_t workspaceInBytesOnDevice,
    void* bufferOnHost, size_t workspaceInBytesOnHost, int* d_info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 14, .cols = 14, .ld = 15, .misalignment = 1, .reads = all,
      .writes = all}, every_entry(1));
  Buffer<float> S("S", {.rows = 14, .writes = all});
  Buffer<float> U("U", {.rows = 14, .cols = 14, .ld = 15, .misalignment = 1, .writes = all});
  Buffer<float> V("V", {.rows = 14, .cols = 14, .ld = 15, .misalignment = 1, .writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXgesvdr_bufferSize(handle, params, /*jobu=*/'S', /*jobv=*/'S', /*m=*/14,
      /*n=*/14, /*k=*/3, /*p=*/10, /*niters=*/5, CUDA_R_32F, A, /*lda=*/15, CUDA_R_32F, S,
      CUDA_R_32F, U, /*ldUrand=*/15, CUDA_R_32F, V, /*ldVrand=*/15, CUDA_R_32F,
      &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXgesvdr(handle, params, /*jobu=*/'S', /*jobv=*/'S', /*m=*/14, /*n=*/14, /*k=*/3,
      /*p=*/10, /*niters=*/5, CUDA_R_32F, A, /*lda=*/15, CUDA_R_32F, S, CUDA_R_32F, U,
      /*ldUrand=*/15, CUDA_R_32F, V, /*ldVrand=*/15, CUDA_R_32F, bufferOnDevice,
      workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info));
  fetch(A, S, U, V, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_singular_values{/*rows=*/14, /*cols=*/1, {
      13.999999999999998, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  }};
  const Stack lapack_norm_of{/*rows=*/1, /*cols=*/1, every_entry(14)};
  const Stack lapack_norm_of2{/*rows=*/1, /*cols=*/1, every_entry(14)};
  const Stack lapack_norm_of3{/*rows=*/1, /*cols=*/1, every_entry(14)};
  expect("info", equal(info.after(), 0));
  const Matrix first_rows_S = first_rows(S.after(), 3);
  expect("order", descending(first_rows_S));
  expect("singular-values", near(transpose(first_rows_S),
      transpose(first_rows(lapack_singular_values[0], 3)),
      {.threshold = 50, .unit = 14 * 0x1p-23},
      /*factors=*/{lapack_norm_of[0] + times(30535.930834219605, submatrix(lapack_singular_values[0], 3, 0, 1, 1))}));
  const Matrix times_A =
      times(lapack_norm_of2[0] + 1.6456920911512025e-37, times(8.344650268554688e-05, ones(3, 1)));
  expect("singular-values", at_least(first_rows(lapack_singular_values[0], 3) + times_A,
      first_rows_S));
  expect("singular-values", at_least(first_rows_S + times_A,
      times(0.6703612811240227, first_rows(lapack_singular_values[0], 3))));
  const Matrix first_columns_U = first_columns(U.after(), 3);
  expect("orthogonality-u", orthogonal(first_columns_U, {.threshold = 50, .unit = 0x1p-23}));
  const Matrix first_columns_V = first_columns(V.after(), 3);
  expect("orthogonality-v", orthogonal(first_columns_V, {.threshold = 50, .unit = 0x1p-23}));
  expect("projection", near(adjoint(first_columns_U) * A.before() * first_columns_V,
      diagonal_matrix(first_rows_S, 3, 0), {.threshold = 50, .unit = 14 * 0x1p-23},
      /*factors=*/{A.before()}));
  expect("residual", near(scale_columns(first_columns_U, first_rows_S) * adjoint(first_columns_V),
      A.before(), {.threshold = 50, .unit = 14 * 0x1p-23},
      /*factors=*/{lapack_norm_of3[0] + times(114254.99116787595, submatrix(lapack_singular_values[0], 3, 0, 1, 1))}));
}

int main() { run(test); }
