// cusolverDnSsyevdx/n=1,range=value_low,matrix=permutation,pad=1,offset=1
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
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
enum cusolverEigRange_t { CUSOLVER_EIG_RANGE_V = 1003 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnSsyevdx_bufferSize(cusolverDnContext* handle, cusolverEigMode_t jobz,
    cusolverEigRange_t range, cublasFillMode_t uplo, int n, const float* A, int lda, float vl,
    float vu, int il, int iu, int* meig, const float* W, int* lwork);
int cusolverDnSsyevdx(cusolverDnContext* handle, cusolverEigMode_t jobz,
    cusolverEigRange_t range, cublasFillMode_t uplo, int n, float* A, int lda, float vl,
    float vu, int il, int iu, int* meig, float* W, float* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 1, .cols = 1, .ld = 2, .misalignment = 1, .reads = lower,
      .writes = all}, every_entry(1));
  Buffer<float> W("W", {.writes = all});
  Buffer<int> info("info", {.writes = all});
  Buffer<int> meig("meig", {.writes = all, .on_host = true});

  int lwork = -1;
  CALL(cusolverDnSsyevdx_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_EIG_RANGE_V,
      CUBLAS_FILL_MODE_LOWER, /*n=*/1, A, /*lda=*/2, /*vl=*/-4099, /*vu=*/0.11299999803304672,
      /*il=*/1, /*iu=*/1, meig, W, &lwork));
  auto work = workspace<float>("work", lwork);
  CALL(cusolverDnSsyevdx(handle, CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_EIG_RANGE_V,
      CUBLAS_FILL_MODE_LOWER, /*n=*/1, A, /*lda=*/2, /*vl=*/-4099, /*vu=*/0.11299999803304672,
      /*il=*/1, /*iu=*/1, meig, W, work, lwork, info));
  fetch(A, W, info, meig, work);

  const Stack lapack_length_of{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_near_the_ends{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_length_of2{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_values_between{/*rows=*/0, /*cols=*/1, {}};
  const Stack lapack_eigenvalues{/*rows=*/1, /*cols=*/1, every_entry(1)};
  expect("info", equal(info.after(), 0));
  if (lapack_near_the_ends[0].integer() == 0)
    expect("count", equal(meig.after(), lapack_length_of[0]));
  const Matrix transpose_A = transpose(lapack_eigenvalues[0]);
  if (lapack_near_the_ends[0].integer() == 0)
    expect("eigenvalues", near(transpose(first_rows(W.after(), lapack_length_of2[0])),
        transpose(lapack_values_between[0]), {.threshold = 60, .unit = 0x1p-23},
        /*factors=*/{transpose_A}));
  const Matrix first_rows_W = first_rows(W.after(), meig.after());
  expect("eigenvalues", near(transpose(first_rows_W),
      transpose(closest_run(lapack_eigenvalues[0], first_rows_W)),
      {.threshold = 60, .unit = 0x1p-23}, /*factors=*/{transpose_A}));
  const Matrix product_ =
      times(7.152557373046875e-06, 1) * (largest_of(lapack_eigenvalues[0]) + 1.1754943508222875e-38);
  const Matrix first_rows_ = first_rows(ones(1, 1), meig.after());
  expect("eigenvalues", at_least(first_rows_W, times(-4099 + times(-1, product_), first_rows_)));
  expect("eigenvalues", at_least(times(0.11299999803304672 + product_, first_rows_),
      first_rows_W));
  expect("order", ascending(first_rows_W));
  const Matrix first_columns_A = first_columns(A.after(), meig.after());
  expect("orthogonality", orthogonal(first_columns_A, {.threshold = 60, .unit = 0x1p-23}));
  const Matrix hermitian_from_A = hermitian_from(A.before(), lower);
  expect("residual", near(hermitian_from_A * first_columns_A,
      scale_columns(first_columns_A, first_rows_W), {.threshold = 60, .unit = 0x1p-23},
      /*factors=*/{hermitian_from_A}));
}

int main() { run(test); }
