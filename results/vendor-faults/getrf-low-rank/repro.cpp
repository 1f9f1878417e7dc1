// cusolverDnSgetrf/m=91,n=35,matrix=rank_3,pad=1,seed=1
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/usr/local/cuda-13.0/targets/x86_64-linux/lib -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcusolver.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnSgetrf_bufferSize(cusolverDnContext* handle, int m, int n, float* A, int lda,
    int* Lwork);
int cusolverDnSgetrf(cusolverDnContext* handle, int m, int n, float* A, int lda,
    float* Workspace, int* devIpiv, int* devInfo);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 91, .cols = 35, .ld = 92, .reads = all, .writes = all},
      npy<float>("A.npy"));
  Buffer<int> ipiv("ipiv", {.rows = 35, .writes = all});
  Buffer<int> info("info", {.writes = all});

  int Lwork = -1;
  CALL(cusolverDnSgetrf_bufferSize(handle, /*m=*/91, /*n=*/35, A, /*lda=*/92, &Lwork));
  auto Workspace = workspace<float>("Workspace", Lwork);
  CALL(cusolverDnSgetrf(handle, /*m=*/91, /*n=*/35, A, /*lda=*/92, Workspace, ipiv, info));
  fetch(A, ipiv, info, Workspace);

  expect("info", equal(info.after(), lu_info(A.before(), A.after())));
  expect("residual", near(unit_lower_factor(A.after(), 0) * upper_factor(A.after(), 0),
      swap_rows(A.before(), ipiv.after()), {.threshold = 30, .unit = 35 * 0x1p-24}));
  expect("multipliers", at_most(unit_lower_factor(A.after(), 0), 1.0000004768371582));
}

int main() { run(test); }
