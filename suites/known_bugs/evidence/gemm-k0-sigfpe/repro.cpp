// cublasLtMatmul/m=3,n=3,k=0,types=c32
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.4/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cublas/lib -l:libcublasLt.so.12
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublasLt.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasLtContext;
struct cublasLtMatmulAlgo_t;
struct cublasLtMatmulDescOpaque_t;
struct cublasLtMatrixLayoutOpaque_t;
enum { CUBLAS_OP_N = 0 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_TRANSA = 3,
    CUBLASLT_MATMUL_DESC_TRANSB = 4 };
enum cudaDataType_t { CUDA_C_32F = 4 };
extern "C" {
int cublasLtCreate(cublasLtContext** lightHandle);
int cublasLtMatmulDescCreate(cublasLtMatmulDescOpaque_t** matmulDesc,
    cublasComputeType_t computeType, cudaDataType_t scaleType);
int cublasLtMatmulDescSetAttribute(cublasLtMatmulDescOpaque_t* matmulDesc,
    cublasLtMatmulDescAttributes_t attr, const void* buf, size_t sizeInBytes);
int cublasLtMatrixLayoutCreate(cublasLtMatrixLayoutOpaque_t** matLayout, cudaDataType_t type,
    size_t rows, size_t cols, long ld);
int cublasLtMatmul(cublasLtContext* lightHandle, cublasLtMatmulDescOpaque_t* computeDesc,
    const void* alpha, const void* A, cublasLtMatrixLayoutOpaque_t* Adesc, const void* B,
    cublasLtMatrixLayoutOpaque_t* Bdesc, const void* beta, const void* C,
    cublasLtMatrixLayoutOpaque_t* Cdesc, void* D, cublasLtMatrixLayoutOpaque_t* Ddesc,
    const cublasLtMatmulAlgo_t* algo, void* workspace, size_t workspaceSizeInBytes,
    CUstream_st* stream);
int cublasLtMatrixLayoutDestroy(cublasLtMatrixLayoutOpaque_t* matLayout);
int cublasLtMatmulDescDestroy(cublasLtMatmulDescOpaque_t* matmulDesc);
}
#endif

using namespace check;

void test() {
  cublasLtContext* handle = nullptr;
  SET_UP(cublasLtCreate(&handle));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<std::complex<float>> alpha("alpha", {.reads = all, .on_host = true},
      every_entry({1, 0}));
  Buffer<std::complex<float>> beta("beta", {.reads = all, .on_host = true}, every_entry({0, 0}));
  Buffer<std::complex<float>> A("A", {.rows = 3, .cols = 0, .ld = 3, .reads = all}, {});
  Buffer<std::complex<float>> B("B", {.rows = 0, .cols = 3, .ld = 1, .reads = all}, {});
  Buffer<std::complex<float>> C("C", {.rows = 3, .cols = 3, .ld = 3, .writes = all});

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_32F, CUDA_C_32F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_C_32F, /*rows=*/3, /*cols=*/0, /*ld=*/3));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_C_32F, /*rows=*/0, /*cols=*/3, /*ld=*/1));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_C_32F, /*rows=*/3, /*cols=*/3, /*ld=*/3));
  auto work = workspace<char>("work", /*size=*/33554432);
  allow_unsupported(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc,
      C, Cdesc, /*algo=*/nullptr, work, /*workspaceSizeInBytes=*/33554432, stream));
  fetch(alpha, beta, A, B, C, work);
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  const auto sum = [&](auto of) {
    return times(of(alpha.before()), of(A.before()) * of(B.before())) +
           times(of(beta.before()), of(C.before()));
  };
  expect("product", near_each(C.after(), sum, {.threshold = 16, .unit = 0x1p-23},
      /*smallest=*/0x1p-126, /*exact_up_to=*/0x1p24));
}

int main() { run(test); }
