// cublasLtMatmul/m=16,n=64,k=16,types=f64,epilogue=gelu
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/usr/local/cuda-13.0/targets/x86_64-linux/lib -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcublasLt.so.13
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
enum { CUBLASLT_EPILOGUE_GELU = 32, CUBLAS_OP_N = 0 };
enum cublasComputeType_t { CUBLAS_COMPUTE_64F = 70 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
    CUBLASLT_MATMUL_DESC_TRANSA = 3, CUBLASLT_MATMUL_DESC_TRANSB = 4 };
enum cudaDataType_t { CUDA_R_64F = 1 };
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
  Buffer<double> alpha("alpha", {.reads = all, .on_host = true}, every_entry(1));
  Buffer<double> beta("beta", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<double> A("A", {.rows = 16, .cols = 16, .ld = 16, .reads = all}, npy<double>("A.npy"));
  Buffer<double> B("B", {.rows = 16, .cols = 64, .ld = 16, .reads = all}, npy<double>("B.npy"));
  Buffer<double> C("C", {.rows = 16, .cols = 64, .ld = 16, .writes = all});

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_64F, CUDA_R_64F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_R_64F, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_R_64F, /*rows=*/16, /*cols=*/64, /*ld=*/16));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_R_64F, /*rows=*/16, /*cols=*/64, /*ld=*/16));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE,
      address_of(CUBLASLT_EPILOGUE_GELU), /*sizeInBytes=*/4));
  auto work = workspace<char>("work", /*size=*/33554432);
  allow_unsupported(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc,
      C, Cdesc, /*algo=*/nullptr, work, /*workspaceSizeInBytes=*/33554432, stream));
  fetch(alpha, beta, A, B, C, work);
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  const auto sum = [&](auto of) {
    return gelu(times(of(alpha.before()), of(A.before()) * of(B.before())) +
           times(of(beta.before()), of(C.before())));
  };
  expect("product", near_each(C.after(), sum,
      {.threshold = 16, .unit = 1.3333333333333333 * 0x1p-52}, /*smallest=*/0x1p-1022,
      /*exact_up_to=*/-1));
}

int main() { run(test); }
