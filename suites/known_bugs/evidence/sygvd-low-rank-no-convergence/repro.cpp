// cusolverDnSsygvd/n=14,itype=3,uplo=U,matrix=star,seed=192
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_UPPER = 1 };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
enum cusolverEigType_t { CUSOLVER_EIG_TYPE_3 = 3 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnSsygvd_bufferSize(cusolverDnContext* handle, cusolverEigType_t itype,
    cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const float* A, int lda,
    const float* B, int ldb, const float* W, int* lwork);
int cusolverDnSsygvd(cusolverDnContext* handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
    cublasFillMode_t uplo, int n, float* A, int lda, float* B, int ldb, float* W, float* work,
    int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 14, .cols = 14, .ld = 14, .reads = upper, .writes = all}, {
      0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  });
  Buffer<float> B("B", {.rows = 14, .cols = 14, .ld = 14, .reads = upper, .writes = upper},
      npy<float>("B.npy"));
  Buffer<float> W("W", {.rows = 14, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnSsygvd_bufferSize(handle, CUSOLVER_EIG_TYPE_3, CUSOLVER_EIG_MODE_VECTOR,
      CUBLAS_FILL_MODE_UPPER, /*n=*/14, A, /*lda=*/14, B, /*ldb=*/14, W, &lwork));
  auto work = workspace<float>("work", lwork);
  CALL(cusolverDnSsygvd(handle, CUSOLVER_EIG_TYPE_3, CUSOLVER_EIG_MODE_VECTOR,
      CUBLAS_FILL_MODE_UPPER, /*n=*/14, A, /*lda=*/14, B, /*ldb=*/14, W, work, lwork, info));
  fetch(A, B, W, info, work);

  const Stack lapack_offset_infos{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_generalised_eigenvalues{/*rows=*/14, /*cols=*/1, {
      -103.85868620026936, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 97.58605619419444,
  }};
  const Stack lapack_condition_of{/*rows=*/1, /*cols=*/1, every_entry(1.344355567031027)};
  const Stack lapack_inverse_of{/*rows=*/14, /*cols=*/14, npy<double>("lapack_inverse_of.npy")};
  expect("info", one_of(info.after(), lapack_offset_infos[0]));
  const Matrix adjoint_B = adjoint(triangle(B.after(), upper));
  const Matrix hermitian_from_B = hermitian_from(B.before(), upper);
  if (info.after().integer() == 0)
    expect("cholesky", near(adjoint_B * adjoint(adjoint_B), hermitian_from_B,
        {.threshold = 30, .unit = 14 * 0x1p-24}));
  const Matrix transpose_A = transpose(lapack_generalised_eigenvalues[0]);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(transpose(W.after()), transpose_A,
        {.threshold = 60, .unit = 14 * 0x1p-23},
        /*factors=*/{transpose_A, times(0.07142857142857142, lapack_condition_of[0]) + 1}));
  if (info.after().integer() == 0)
    expect("order", ascending(W.after()));
  const Matrix product_B = lower_inverse(adjoint_B) * A.after();
  if (info.after().integer() == 0)
    expect("orthogonality", near(adjoint(product_B) * (product_B),
        first_rows(first_columns(identity(14), 14), 14), {.threshold = 60, .unit = 14 * 0x1p-23},
        /*factors=*/{powers(lapack_condition_of[0], 0.5)}));
  const Matrix adjoint_B2 = adjoint(adjoint_B);
  const Matrix hermitian_from_A = hermitian_from(A.before(), upper);
  const Matrix euclidean_norm_B =
      euclidean_norm(adjoint_B2 * hermitian_from_A * adjoint(adjoint_B2));
  const Matrix magnitudes_B = magnitudes(adjoint_B2);
  if (info.after().integer() == 0)
    expect("eigenvalues", near(euclidean_norm(W.after()), euclidean_norm_B,
        {.threshold = 60, .unit = 14 * 0x1p-23},
        /*factors=*/{euclidean_norm_B + times(0.07142857142857142, euclidean_norm(magnitudes_B * magnitudes(hermitian_from_A) * adjoint(magnitudes_B)))}));
  if (info.after().integer() == 0)
    expect("orthogonality", near(adjoint(A.after()) * lapack_inverse_of[0] * A.after(),
        first_rows(first_columns(identity(14), 14), 14), {.threshold = 60, .unit = 14 * 0x1p-23},
        /*factors=*/{lapack_condition_of[0]}));
  if (info.after().integer() == 0)
    expect("residual", near(hermitian_from_B * hermitian_from_A * A.after(),
        scale_columns(A.after(), W.after()), {.threshold = 20, .unit = 14 * 0x1p-24},
        /*factors=*/{hermitian_from_A, hermitian_from_B, A.after(), lapack_condition_of[0]}));
}

int main() { run(test); }
