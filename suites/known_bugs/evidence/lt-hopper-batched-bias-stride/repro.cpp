// cublasLtMatmul/m=16,n=16,k=16,transa=T,types=e5m2_e4m3_f32_f32,epilogue=relu_bias,scales=tensor,batch=2
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublasLt.so.11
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
enum { CUBLASLT_EPILOGUE_RELU_BIAS = 6, CUBLAS_OP_N = 0, CUBLAS_OP_T = 1 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17,
    CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 10, CUBLASLT_MATMUL_DESC_BIAS_POINTER = 8,
    CUBLASLT_MATMUL_DESC_B_SCALE_POINTER = 18, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER = 19,
    CUBLASLT_MATMUL_DESC_EPILOGUE = 7, CUBLASLT_MATMUL_DESC_TRANSA = 3,
    CUBLASLT_MATMUL_DESC_TRANSB = 4 };
enum cublasLtMatrixLayoutAttribute_t { CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT = 5,
    CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET = 6 };
enum cudaDataType_t { CUDA_R_32F = 0, CUDA_R_8F_E4M3 = 28, CUDA_R_8F_E5M2 = 29 };
extern "C" {
int cublasLtCreate(cublasLtContext** lightHandle);
int cublasLtMatmulDescCreate(cublasLtMatmulDescOpaque_t** matmulDesc,
    cublasComputeType_t computeType, cudaDataType_t scaleType);
int cublasLtMatmulDescSetAttribute(cublasLtMatmulDescOpaque_t* matmulDesc,
    cublasLtMatmulDescAttributes_t attr, const void* buf, size_t sizeInBytes);
int cublasLtMatrixLayoutCreate(cublasLtMatrixLayoutOpaque_t** matLayout, cudaDataType_t type,
    size_t rows, size_t cols, long ld);
int cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayoutOpaque_t* matLayout,
    cublasLtMatrixLayoutAttribute_t attr, const void* buf, size_t sizeInBytes);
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
  Buffer<Float8E5M2> A("A", {.rows = 16, .cols = 16, .ld = 16, .members = 2, .reads = all},
      npy<float>("A.npy"));
  Buffer<Float8E4M3> B("B", {.rows = 16, .cols = 16, .ld = 16, .members = 2, .reads = all},
      npy<float>("B.npy"));
  Buffer<float> C("C", {.rows = 16, .cols = 16, .ld = 16, .members = 2, .writes = all});
  Buffer<float> a_scale("a_scale", {.reads = all}, every_entry(2));
  Buffer<float> b_scale("b_scale", {.reads = all}, every_entry(-3));
  Buffer<float> c_scale("c_scale", {.reads = all}, every_entry(5));
  Buffer<Bfloat16> bias("bias", {.rows = 16, .cols = 1, .ld = 16, .members = 2, .reads = all}, {
      0.6953125, -0.89453125, -0.84375, 0.478515625, 0.0634765625, 0.00396728515625, 0.89453125,
      0.1103515625, 0.546875, -0.54296875, -0.5078125, 0.04248046875, 0.0021820068359375,
      -0.59375, 0.6328125, -0.0615234375,
      0.953125, 0.004241943359375, -0.390625, -0.318359375, 0.890625, -0.54296875, -0.435546875,
      -0.232421875, 0.7890625, 0.59375, 0.875, 0.77734375, -0.640625, 0.89453125, 0.890625,
      -0.9453125,
  });

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_T), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_R_8F_E5M2, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  CALL(cublasLtMatrixLayoutSetAttribute(Adesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(2),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Adesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(256), /*sizeInBytes=*/8));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_R_8F_E4M3, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  CALL(cublasLtMatrixLayoutSetAttribute(Bdesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(2),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Bdesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(256), /*sizeInBytes=*/8));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_R_32F, /*rows=*/16, /*cols=*/16, /*ld=*/16));
  CALL(cublasLtMatrixLayoutSetAttribute(Cdesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(2),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Cdesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(256), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER,
      address_of_pointer(a_scale), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
      address_of_pointer(b_scale), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER,
      address_of_pointer(c_scale), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE,
      address_of(CUBLASLT_EPILOGUE_RELU_BIAS), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_BIAS_POINTER,
      address_of_pointer(bias), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE,
      address_of(16), /*sizeInBytes=*/8));
  auto work = workspace<char>("work", /*size=*/33554432);
  allow_unsupported(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc,
      C, Cdesc, /*algo=*/nullptr, work, /*workspaceSizeInBytes=*/33554432, stream));
  fetch(alpha, beta, A, B, C, a_scale, b_scale, c_scale, bias, work);
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  for (long i = 0; i < 2; ++i) {
    const auto sum = [&](auto of) {
      return relu(times(of(alpha.before()), times(of(a_scale.before()), transpose(of(A.before(i)))) * times(of(b_scale.before()), of(B.before(i)))) +
             times(of(beta.before()), times(of(c_scale.before()), of(C.before(i)))) + of(bias.before(i)) * ones(1, 16));
    };
    expect("product", i, near_each(C.after(i), sum,
        {.threshold = 16, .unit = 1365.3333333333333 * 0x1p-23}, /*smallest=*/0x1p-126,
        /*exact_up_to=*/0x1p14));
  }
}

int main() { run(test); }
