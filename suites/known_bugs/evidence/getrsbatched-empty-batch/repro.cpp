// cublasDgetrsBatched/n=2,nrhs=1,factors=given,batch=0
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/usr/local/cuda-13.0/targets/x86_64-linux/lib -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcublas.so.13 -l:libcublasLt.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasContext;
enum cublasOperation_t { CUBLAS_OP_N = 0 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasDgetrsBatched(cublasContext* handle, cublasOperation_t trans, int n, int nrhs,
    const double* const* Aarray, int lda, const int* devIpiv, double* const* Barray, int ldb,
    int* info, int batchSize);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 2, .cols = 2, .ld = 2, .reads = all}, {
      -1.826539921331032, -0.19994781826065938,
      0.1546281008598897, 1.0628084616270004,
  });
  Buffer<int> ipiv("ipiv", {.rows = 2, .reads = all}, every_entry(2));
  Buffer<double> B("B", {.rows = 2, .cols = 1, .ld = 2, .reads = all}, {
      -0.7178415695410854, -0.21048703230228982,
  });
  Buffer<int> info("info", {.writes = all, .on_host = true});

  CALL(cublasDgetrsBatched(handle, CUBLAS_OP_N, /*n=*/2, /*nrhs=*/1, A.pointers(), /*lda=*/2,
      ipiv, B.pointers(), /*ldb=*/2, info, /*batchSize=*/0));
  fetch(A, ipiv, B, info);

}

int main() { run(test); }
