// cublasZgemmBatched/m=3,n=3,k=0,batch=2
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublas.so.11 -l:libcublasLt.so.11
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasContext;
struct double2;
enum cublasOperation_t { CUBLAS_OP_N = 0 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasZgemmBatched(cublasContext* handle, cublasOperation_t transa,
    cublasOperation_t transb, int m, int n, int k, const double2* alpha,
    const double2* const* Aarray, int lda, const double2* const* Barray, int ldb,
    const double2* beta, double2* const* Carray, int ldc, int batchCount);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<double>> alpha("alpha", {.reads = all, .on_host = true},
      every_entry({1, 0}));
  Buffer<std::complex<double>> beta("beta", {.reads = all, .on_host = true}, every_entry({0, 0}));
  Buffer<std::complex<double>> A("A", {.rows = 3, .cols = 0, .ld = 3, .members = 2, .stride = 4,
      .reads = all, .reversed = true}, {});
  Buffer<std::complex<double>> B("B", {.rows = 0, .cols = 3, .ld = 1, .members = 2, .stride = 7,
      .reads = all, .reversed = true}, {});
  Buffer<std::complex<double>> C("C", {.rows = 3, .cols = 3, .ld = 3, .members = 2, .stride = 13,
      .writes = all, .reversed = true});

  CALL(cublasZgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, /*m=*/3, /*n=*/3, /*k=*/0, alpha,
      A.pointers(), /*lda=*/3, B.pointers(), /*ldb=*/1, beta, C.pointers(), /*ldc=*/3,
      /*batchCount=*/2));
  fetch(alpha, beta, A, B, C);

  for (long i = 0; i < 2; ++i) {
    const auto sum = [&](auto of) {
      return times(of(alpha.before()), of(A.before(i)) * of(B.before(i))) +
             times(of(beta.before()), of(C.before(i)));
    };
    expect("product", i, near_each(C.after(i), sum, {.threshold = 16, .unit = 0x1p-52},
        /*smallest=*/0x1p-1022, /*exact_up_to=*/0x1p53));
  }
}

int main() { run(test); }
