// cusolverDnSgesvdj/m=5,n=3,jobz=N,null_vectors=yes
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
struct gesvdjInfo;
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_NOVECTOR = 0 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateGesvdjInfo(gesvdjInfo** info);
int cusolverDnSgesvdj_bufferSize(cusolverDnContext* handle, cusolverEigMode_t jobz, int econ, int m,
                                 int n, const float* A, int lda, const float* S, const float* U,
                                 int ldu, const float* V, int ldv, int* lwork, gesvdjInfo* params);
int cusolverDnSgesvdj(cusolverDnContext* handle, cusolverEigMode_t jobz, int econ, int m, int n,
                      float* A, int lda, float* S, float* U, int ldu, float* V, int ldv,
                      float* work, int lwork, int* info, gesvdjInfo* params);
int cusolverDnDestroyGesvdjInfo(gesvdjInfo* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 5, .cols = 3, .ld = 5, .reads = all, .writes = all},
                  {
                      -0.82653993,
                      -0.19747913,
                      -0.99379796,
                      0.6185124,
                      -0.032718662,
                      0.7557895,
                      -0.7997913,
                      -0.9945753,
                      0.22063608,
                      0.06280846,
                      0.49008432,
                      -0.9488811,
                      0.37157804,
                      -0.42456394,
                      -0.44395703,
                  });
  Buffer<float> S("S", {.rows = 3, .writes = all});
  Buffer<float> U("U", {.rows = 5, .cols = 5, .ld = 5, .writes = all});
  Buffer<float> V("V", {.rows = 3, .cols = 3, .ld = 3, .writes = all});
  Buffer<int> info("info", {.writes = all});

  gesvdjInfo* params = nullptr;
  CALL(cusolverDnCreateGesvdjInfo(&params));
  int lwork = -1;
  CALL(cusolverDnSgesvdj_bufferSize(handle, CUSOLVER_EIG_MODE_NOVECTOR, /*econ=*/0, /*m=*/5,
                                    /*n=*/3, A, /*lda=*/5, S, /*U=*/nullptr, /*ldu=*/5,
                                    /*V=*/nullptr, /*ldv=*/3, &lwork, params));
  auto work = workspace<float>("work", lwork);
  allow_refusal(cusolverDnSgesvdj(handle, CUSOLVER_EIG_MODE_NOVECTOR, /*econ=*/0, /*m=*/5,
                                  /*n=*/3, A, /*lda=*/5, S, /*U=*/nullptr, /*ldu=*/5, /*V=*/nullptr,
                                  /*ldv=*/3, work, lwork, info, params));
  fetch(A, S, U, V, info, work);
  CALL(cusolverDnDestroyGesvdjInfo(params));

  const Stack lapack_singular_values{/*rows=*/3,
                                     /*cols=*/1,
                                     {
                                         1.8107984248929172,
                                         1.490192606970864,
                                         0.7088254542276694,
                                     }};
  expect("info", equal(info.after(), 0));
  expect("singular-values", near(transpose(S.after()), transpose(lapack_singular_values[0]),
                                 {.threshold = 50, .unit = 5 * 0x1p-23}));
  expect("order", descending(S.after()));
}

int main() { run(test); }
