// cublasLtMatmul/m=16,n=16,k=16,transa=T,types=e4m3_e4m3_f32_f32,epilogue=gelu_aux,scales=tensor
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cublas/lib -l:libcublasLt.so.12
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
enum { CUBLASLT_EPILOGUE_GELU_AUX = 160, CUBLAS_OP_N = 0, CUBLAS_OP_T = 1 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17,
    CUBLASLT_MATMUL_DESC_B_SCALE_POINTER = 18, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER = 19,
    CUBLASLT_MATMUL_DESC_EPILOGUE = 7, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 12,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 11, CUBLASLT_MATMUL_DESC_TRANSA = 3,
    CUBLASLT_MATMUL_DESC_TRANSB = 4 };
enum cudaDataType_t { CUDA_R_32F = 0, CUDA_R_8F_E4M3 = 28 };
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
  Buffer<float> alpha("alpha", {.reads = all, .on_host = true}, every_entry(1));
  Buffer<float> beta("beta", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<Float8E4M3> A("A", {.rows = 16, .cols = 16, .ld = 16, .reads = all},
      npy<float>("A.npy"));
  Buffer<Float8E4M3> B("B", {.rows = 16, .cols = 16, .ld = 16, .reads = all},
      npy<float>("B.npy"));
  Buffer<float> C("C", {.rows = 16, .cols = 16, .ld = 16, .writes = all});
  Buffer<float> a_scale("a_scale", {.reads = all}, every_entry(2));
  Buffer<float> b_scale("b_scale", {.reads = all}, every_entry(-3));
  Buffer<float> c_scale("c_scale", {.reads = all}, every_entry(5));
  Buffer<float> aux("aux", {.rows = 16, .cols = 16, .ld = 16, .writes = all});

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_T), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_R_8F_E4M3, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_R_8F_E4M3, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_R_32F, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER,
      address_of_pointer(a_scale), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
      address_of_pointer(b_scale), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER,
      address_of_pointer(c_scale), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE,
      address_of(CUBLASLT_EPILOGUE_GELU_AUX), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
      address_of_pointer(aux), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
      address_of(16), /*sizeInBytes=*/8));
  auto work = workspace<char>("work", /*size=*/33554432);
  allow_unsupported(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc,
      C, Cdesc, /*algo=*/nullptr, work, /*workspaceSizeInBytes=*/33554432, stream));
  fetch(alpha, beta, A, B, C, a_scale, b_scale, c_scale, aux, work);
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  const auto sum = [&](auto of) {
    return gelu(times(of(alpha.before()), times(of(a_scale.before()), transpose(of(A.before()))) * times(of(b_scale.before()), of(B.before()))) +
           times(of(beta.before()), times(of(c_scale.before()), of(C.before()))));
  };
  expect("product", near_each(C.after(), sum,
      {.threshold = 16, .unit = 1365.3333333333333 * 0x1p-23}, /*smallest=*/0x1p-126,
      /*exact_up_to=*/-1));
  const auto sum2 = [&](auto of) {
    return times(of(alpha.before()), times(of(a_scale.before()), transpose(of(A.before()))) * times(of(b_scale.before()), of(B.before()))) +
           times(of(beta.before()), times(of(c_scale.before()), of(C.before())));
  };
  expect("aux", near_each(aux.after(), sum2,
      {.threshold = 16, .unit = 1365.3333333333333 * 0x1p-23}, /*smallest=*/0x1p-126,
      /*exact_up_to=*/0x1p14));
}

int main() { run(test); }
