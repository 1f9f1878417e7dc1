// cusolverDnXsygvStridedBatched/n=5,type=C,uplo=U,matrix=normal,pad=7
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_UPPER = 1 };
enum cudaDataType_t { CUDA_C_32F = 4, CUDA_R_32F = 0 };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
enum cusolverEigType_t { CUSOLVER_EIG_TYPE_1 = 1 };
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
  Buffer<std::complex<float>> A("A", {.rows = 5, .cols = 5, .ld = 12, .reads = upper,
      .writes = all}, {
      {-0.98534673, 0}, {-0.24963444, 1.8309165}, {0.9234999, 1.0583813}, {-0.733351, 0.39957485},
      {0.6693572, 0.9923345},
      {-0.24963444, -1.8309165}, {-0.34719965, 0}, {-0.40484962, -0.33882597},
      {0.060002428, 0.4959659}, {-0.46927816, -2.86091},
      {0.9234999, -1.0583813}, {-0.40484962, 0.33882597}, {0.6048851, 0},
      {-0.49924123, -1.3196597}, {-1.7721622, -0.6204892},
      {-0.733351, -0.39957485}, {0.060002428, -0.4959659}, {-0.49924123, 1.3196597},
      {-0.98341256, 0}, {0.029634422, -1.2125486},
      {0.6693572, -0.9923345}, {-0.46927816, 2.86091}, {-1.7721622, 0.6204892},
      {0.029634422, 1.2125486}, {0.6499288, 0},
  });
  Buffer<std::complex<float>> B("B", {.rows = 5, .cols = 5, .ld = 12, .reads = upper,
      .writes = upper}, {
      {9.282159, 0}, {0.85002166, -0.11782704}, {0.22825444, -0.8722715},
      {-0.04957271, -0.92843735}, {0.5404607, -0.13576064},
      {0.85002166, 0.11782704}, {9.690731, 0}, {0.4968196, 0.67060953}, {-0.28348356, -0.7699641},
      {-0.4727874, -0.03073692},
      {0.22825444, 0.8722715}, {0.4968196, -0.67060953}, {9.101556, 0}, {0.65967673, -0.5991422},
      {0.65769637, 0.82752305},
      {-0.04957271, 0.92843735}, {-0.28348356, 0.7699641}, {0.65967673, 0.5991422}, {9.411196, 0},
      {0.017681248, 0.34118453},
      {0.5404607, 0.13576064}, {-0.4727874, 0.03073692}, {0.65769637, -0.82752305},
      {0.017681248, -0.34118453}, {9.0153265, 0},
  });
  Buffer<float> W("W", {.rows = 5, .writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXsygvStridedBatched_bufferSize(handle, params, CUSOLVER_EIG_TYPE_1,
      CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_UPPER, /*n=*/5, CUDA_C_32F, A, /*lda=*/12,
      /*strideA=*/60, CUDA_C_32F, B, /*ldb=*/12, /*strideB=*/60, CUDA_R_32F, W, /*strideW=*/5,
      CUDA_C_32F, /*batchSize=*/1, &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXsygvStridedBatched(handle, params, CUSOLVER_EIG_TYPE_1,
      CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_UPPER, /*n=*/5, CUDA_C_32F, A, /*lda=*/12,
      /*strideA=*/60, CUDA_C_32F, B, /*ldb=*/12, /*strideB=*/60, CUDA_R_32F, W, /*strideW=*/5,
      CUDA_C_32F, /*batchSize=*/1, bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost,
      workspaceInBytesOnHost, info));
  fetch(A, B, W, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_offset_infos{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_generalised_eigenvalues{/*rows=*/5, /*cols=*/1, {
      -0.43182511370241433, -0.25827994930854914, -0.10667785722646958, 0.26973158567873645,
      0.4904085154229529,
  }};
  const Stack lapack_condition_of{/*rows=*/1, /*cols=*/1, every_entry(1.6023444528920494)};
  expect("info", one_of(info.after(), lapack_offset_infos[0]));
  const Matrix adjoint_B = adjoint(triangle(B.after(), upper));
  const Matrix hermitian_from_B = hermitian_from(B.before(), upper);
  if (info.after().integer() == 0)
    expect("cholesky", near(adjoint_B * adjoint(adjoint_B), hermitian_from_B,
        {.threshold = 30, .unit = 5 * 0x1p-24}));
  const Matrix transpose_A = transpose(lapack_generalised_eigenvalues[0]);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(transpose(W.after()), transpose_A,
        {.threshold = 60, .unit = 5 * 0x1p-23},
        /*factors=*/{transpose_A, times(0.2, lapack_condition_of[0]) + 1}));
  if (info.after().integer() == 0)
    expect("order", ascending(W.after()));
  const Matrix product_B = adjoint(adjoint_B) * A.after();
  if (info.after().integer() == 0)
    expect("orthogonality", near(adjoint(product_B) * (product_B),
        first_rows(first_columns(identity(5), 5), 5), {.threshold = 60, .unit = 5 * 0x1p-23},
        /*factors=*/{powers(lapack_condition_of[0], 0.5)}));
  const Matrix lower_inverse_B = lower_inverse(adjoint_B);
  const Matrix hermitian_from_A = hermitian_from(A.before(), upper);
  const Matrix product_B2 =
      lower_inverse_B * hermitian_from_A * adjoint(lower_inverse_B);
  const Matrix euclidean_norm_B = euclidean_norm(product_B2);
  const Matrix product_B3 =
      magnitudes(lower_inverse_B) * magnitudes(adjoint_B);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(euclidean_norm(W.after()), euclidean_norm_B,
        {.threshold = 60, .unit = 5 * 0x1p-23},
        /*factors=*/{euclidean_norm_B + times(0.2, euclidean_norm(product_B3 * magnitudes(product_B2) * adjoint(product_B3)))}));
  if (info.after().integer() == 0)
    expect("orthogonality", near(adjoint(A.after()) * hermitian_from_B * A.after(),
        first_rows(first_columns(identity(5), 5), 5), {.threshold = 60, .unit = 5 * 0x1p-23},
        /*factors=*/{lapack_condition_of[0]}));
  if (info.after().integer() == 0)
    expect("residual", near(hermitian_from_A * A.after(),
        hermitian_from_B * scale_columns(A.after(), W.after()),
        {.threshold = 20, .unit = 5 * 0x1p-24},
        /*factors=*/{hermitian_from_A, A.after(), lapack_condition_of[0]}));
}

int main() { run(test); }
