// cusolverDnZZgels/m=1073741824,n=1073741824,nrhs=1,run=query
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
struct double2;
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnZZgels_bufferSize(cusolverDnContext* handle, int m, int n, int nrhs, double2* dA,
    int ldda, double2* dB, int lddb, double2* dX, int lddx, void* dWorkspace,
    size_t* lwork_bytes);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> A("A", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<std::complex<double>> B("B", {.rows = 0, .cols = 0, .ld = 1});
  Buffer<std::complex<double>> X("X", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<int> iter("iter", {.writes = all, .on_host = true});
  Buffer<int> info("info", {.rows = 0, .cols = 0, .ld = 1, .writes = all});
  Buffer<int> status("status", {.writes = all, .on_host = true});
  Buffer<long> size("size", {.writes = all, .on_host = true});
  Buffer<long> size_for_half("size_for_half", {.writes = all, .on_host = true});

  allow_refusal(cusolverDnZZgels_bufferSize(handle, /*m=*/1073741824, /*n=*/1073741824,
      /*nrhs=*/1, A, /*ldda=*/1073741824, B, /*lddb=*/1073741824, X, /*lddx=*/1073741824,
      /*dWorkspace=*/nullptr, size));
  CALL(cusolverDnZZgels_bufferSize(handle, /*m=*/536870912, /*n=*/536870912, /*nrhs=*/1, A,
      /*ldda=*/536870912, B, /*lddb=*/536870912, X, /*lddx=*/536870912, /*dWorkspace=*/nullptr,
      size_for_half));
  fetch(A, B, X, iter, info, status, size, size_for_half);

  expect("workspace-size", at_least(size.after(), 0));
  expect("workspace-size", at_least(size_for_half.after(), 0));
  expect("workspace-growth", either(at_least(size.after(), size_for_half.after()),
      at_most(size_for_half.after(), 268435456)));
}

int main() { run(test); }
