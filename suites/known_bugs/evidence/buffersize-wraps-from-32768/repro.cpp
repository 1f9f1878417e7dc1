// cusolverDnSgesvd/m=46341,n=46341,run=query
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.8/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-12.8/nvidia/cusparse/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cusparse/lib -l:libcusparse.so.12 -L/opt/cuda-12.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12 -L/opt/cuda-12.8/nvidia/nvjitlink/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/nvjitlink/lib -l:libnvJitLink.so.12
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
int cusolverDnSgesvd_bufferSize(cusolverDnContext* handle, int m, int n, int* lwork);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<float> S("S", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<float> U("U", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<float> VT("VT", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<int> info("info", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<float> rwork("rwork", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<int> size("size", {.writes = all, .on_host = true});
  Buffer<int> size_for_half("size_for_half", {.writes = all, .on_host = true});

  allow_refusal(cusolverDnSgesvd_bufferSize(handle, /*m=*/46341, /*n=*/46341, size));
  CALL(cusolverDnSgesvd_bufferSize(handle, /*m=*/23171, /*n=*/23171, size_for_half));
  fetch(A, S, U, VT, info, rwork, size, size_for_half);

  expect("workspace-size", at_least(size.after(), 0));
  expect("workspace-size", at_least(size_for_half.after(), 0));
  expect("workspace-growth", either(at_least(size.after(), size_for_half.after()),
      at_most(size_for_half.after(), 536870912)));
}

int main() { run(test); }
