// cusolverDnZgesvdaStridedBatched/m=12,n=8,rank=1,condition=unmapped_after
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed
//   -L/usr/local/cuda-13.0/targets/x86_64-linux/lib
//   -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcusolver.so.12
//   -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
struct double2;
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnZgesvdaStridedBatched_bufferSize(cusolverDnContext* handle, cusolverEigMode_t jobz,
                                               int rank, int m, int n, const double2* d_A, int lda,
                                               long long strideA, const double* d_S,
                                               long long strideS, const double2* d_U, int ldu,
                                               long long strideU, const double2* d_V, int ldv,
                                               long long strideV, int* lwork, int batchSize);
int cusolverDnZgesvdaStridedBatched(cusolverDnContext* handle, cusolverEigMode_t jobz, int rank,
                                    int m, int n, const double2* d_A, int lda, long long strideA,
                                    double* d_S, long long strideS, double2* d_U, int ldu,
                                    long long strideU, double2* d_V, int ldv, long long strideV,
                                    double2* d_work, int lwork, int* d_info, double* h_R_nrmF,
                                    int batchSize);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));
  unmapped_pages = Unmapped::after_each_buffer;
  alignment_of_operands = 1;

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> A("A", {.rows = 12, .cols = 8, .ld = 12, .reads = all},
                                 npy<std::complex<double>>("A.npy"));
  Buffer<double> S("S", {.writes = all});
  Buffer<std::complex<double>> U("U", {.rows = 12, .cols = 1, .ld = 12, .writes = all});
  Buffer<std::complex<double>> V("V", {.rows = 8, .cols = 1, .ld = 8, .writes = all});
  Buffer<int> info("info", {.writes = all});
  Buffer<double> h_R_nrmF("h_R_nrmF", {.writes = all, .on_host = true});

  int lwork = -1;
  CALL(cusolverDnZgesvdaStridedBatched_bufferSize(
      handle, CUSOLVER_EIG_MODE_VECTOR, /*rank=*/1,
      /*m=*/12, /*n=*/8, A, /*lda=*/12, /*strideA=*/96, S, /*strideS=*/1, U, /*ldu=*/12,
      /*strideU=*/12, V, /*ldv=*/8, /*strideV=*/8, &lwork, /*batchSize=*/1));
  auto d_work = workspace<std::complex<double>>("d_work", lwork);
  CALL(cusolverDnZgesvdaStridedBatched(
      handle, CUSOLVER_EIG_MODE_VECTOR, /*rank=*/1, /*m=*/12,
      /*n=*/8, A, /*lda=*/12, /*strideA=*/96, S, /*strideS=*/1, U, /*ldu=*/12, /*strideU=*/12, V,
      /*ldv=*/8, /*strideV=*/8, d_work, lwork, info, h_R_nrmF, /*batchSize=*/1));
  fetch(A, S, U, V, info, h_R_nrmF, d_work);

  const Stack lapack_exceeds{/*rows=*/1, /*cols=*/1, every_entry(0)};
  const Stack lapack_singular_values{/*rows=*/8,
                                     /*cols=*/1,
                                     {
                                         4.313315460327023,
                                         3.757831537914941,
                                         3.3806879530562055,
                                         2.7765670041311914,
                                         2.245350680407059,
                                         1.8999143511475889,
                                         1.5144914754478749,
                                         0.8523086503246589,
                                     }};
  const Stack lapack_unit_scale{/*rows=*/1, /*cols=*/1, every_entry(0.125)};
  if (lapack_exceeds[0].integer() == 0) expect("info", equal(info.after(), 0));
  expect("info", at_least(info.after(), 0));
  expect("info", at_most(info.after(), 9));
  if (info.after().integer() == 0)
    expect("singular-values",
           near(transpose(S.after()), transpose(first_rows(lapack_singular_values[0], 1)),
                {.threshold = 50, .unit = 12 * 0x1p-23}));
  if (info.after().integer() == 0) expect("order", descending(S.after()));
  if (info.after().integer() == 0)
    expect("orthogonality-v", orthogonal(V.after(), {.threshold = 50, .unit = 0x1p-23}));
  const Matrix times_A = times(lapack_unit_scale[0], A.before());
  const Matrix times_A2 = times(lapack_unit_scale[0], S.after());
  if (info.after().integer() == 0)
    expect("residual-v",
           near(adjoint(times_A) * (times_A * V.after()),
                scale_columns(scale_columns(V.after(), times_A2), times_A2),
                {.threshold = 50, .unit = 12 * 0x1p-23}, /*factors=*/{times_A, adjoint(times_A)}));
  if (lapack_exceeds[0].integer() == 0)
    expect("orthogonality-u", orthogonal(U.after(), {.threshold = 50, .unit = 0x1p-23}));
  if (lapack_exceeds[0].integer() == 0)
    expect("residual", near(A.before() * V.after(), scale_columns(U.after(), S.after()),
                            {.threshold = 50, .unit = 12 * 0x1p-23}, /*factors=*/{A.before()}));
  if (lapack_exceeds[0].integer() == 0)
    expect("reported-residual", near(h_R_nrmF.after(), 0, {.threshold = 50, .unit = 12 * 0x1p-23},
                                     /*factors=*/{A.before()}));
}

int main() { run(test); }
