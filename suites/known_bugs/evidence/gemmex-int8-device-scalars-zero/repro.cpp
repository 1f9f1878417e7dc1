// cublasGemmEx/m=2,n=32,k=32,transa=T,alpha=2,beta=general,pointers=device,pad=8,types=i8_i32_i32
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.4/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasContext;
enum cublasComputeType_t { CUBLAS_COMPUTE_32I = 72 };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT = -1 };
enum cublasOperation_t { CUBLAS_OP_N = 0, CUBLAS_OP_T = 1 };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_DEVICE = 1, CUBLAS_POINTER_MODE_HOST = 0 };
enum cudaDataType_t { CUDA_R_32I = 10, CUDA_R_8I = 3 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasSetPointerMode_v2(cublasContext* handle, cublasPointerMode_t mode);
int cublasGemmEx(cublasContext* handle, cublasOperation_t transa, cublasOperation_t transb,
    int m, int n, int k, const void* alpha, const void* A, cudaDataType_t Atype, int lda,
    const void* B, cudaDataType_t Btype, int ldb, const void* beta, void* C,
    cudaDataType_t Ctype, int ldc, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<int> alpha("alpha", {.reads = all}, every_entry(2));
  Buffer<int> beta("beta", {.reads = all}, every_entry(6));
  Buffer<signed char> A("A", {.rows = 32, .cols = 2, .ld = 40, .reads = all},
      npy<float>("A.npy"));
  Buffer<signed char> B("B", {.rows = 32, .cols = 32, .ld = 40, .reads = all},
      npy<float>("B.npy"));
  Buffer<int> C("C", {.rows = 2, .cols = 32, .ld = 12, .reads = all, .writes = all}, {
      127, -72, 30, -51, -99, -69, -47, 12, -122, 6, 29, 81, 56, -84, 63, -60, 32, 32, 68, 93, 22,
      53, 7, 24, -36, 89, -99, -120, -4, 95, 35, -22,
      19, 111, 82, -98, 123, -34, -52, 81, -14, -60, -18, -84, -8, 84, -45, -126, -12, 17, -85,
      98, -113, -106, -117, -56, -10, -57, 59, -100, 46, 75, 112, 126,
  });

  CALL(cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_DEVICE));
  CALL(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, /*m=*/2, /*n=*/32, /*k=*/32, alpha, A,
      CUDA_R_8I, /*lda=*/40, B, CUDA_R_8I, /*ldb=*/40, beta, C, CUDA_R_32I, /*ldc=*/12,
      CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  fetch(alpha, beta, A, B, C);
  CALL(cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_HOST));

  const auto sum = [&](auto of) {
    return times(of(alpha.before()), transpose(of(A.before())) * of(B.before())) +
           times(of(beta.before()), of(C.before()));
  };
  expect("product", near_each(C.after(), sum,
      {.threshold = 16, .unit = 1.8856180831641267 * 0x1p-30}, /*smallest=*/0x1p0,
      /*exact_up_to=*/0x1p31));
}

int main() { run(test); }
