// cublasDgemmBatched/m=8,n=17,k=16,transa=C,alpha=-1,beta=general,pointers=device,offset=1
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
enum cublasOperation_t { CUBLAS_OP_C = 2, CUBLAS_OP_N = 0 };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_DEVICE = 1, CUBLAS_POINTER_MODE_HOST = 0 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasSetPointerMode_v2(cublasContext* handle, cublasPointerMode_t mode);
int cublasDgemmBatched(cublasContext* handle, cublasOperation_t transa,
    cublasOperation_t transb, int m, int n, int k, const double* alpha,
    const double* const* Aarray, int lda, const double* const* Barray, int ldb,
    const double* beta, double* const* Carray, int ldc, int batchCount);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> alpha("alpha", {.reads = all}, every_entry(-1));
  Buffer<double> beta("beta", {.reads = all}, every_entry(1.3));
  Buffer<double> A("A", {.rows = 16, .cols = 8, .ld = 16, .misalignment = 1, .reads = all},
      npy<double>("A.npy"));
  Buffer<double> B("B", {.rows = 16, .cols = 17, .ld = 16, .misalignment = 1, .reads = all},
      npy<double>("B.npy"));
  Buffer<double> C("C", {.rows = 8, .cols = 17, .ld = 8, .misalignment = 1, .reads = all,
      .writes = all}, npy<double>("C.npy"));

  CALL(cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_DEVICE));
  CALL(cublasDgemmBatched(handle, CUBLAS_OP_C, CUBLAS_OP_N, /*m=*/8, /*n=*/17, /*k=*/16, alpha,
      A.pointers(), /*lda=*/16, B.pointers(), /*ldb=*/16, beta, C.pointers(), /*ldc=*/8,
      /*batchCount=*/1));
  fetch(alpha, beta, A, B, C);
  CALL(cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_HOST));

  const auto sum = [&](auto of) {
    return times(of(alpha.before()), adjoint(of(A.before())) * of(B.before())) +
           times(of(beta.before()), of(C.before()));
  };
  expect("product", near_each(C.after(), sum, {.threshold = 16, .unit = 0x1p-52},
      /*smallest=*/0x1p-1022, /*exact_up_to=*/0x1p53, /*rounding=*/0x1p-50));
}

int main() { run(test); }
