// cublasLtMatmul/m=8,n=32,k=32,matrix=integers,pad_d=1,types=bf16_bf16_f32,offer=1,c=separate,offset_c=2,batch=3,gap_a=8,gap_d=8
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
struct cublasLtMatmulHeuristicResult_t;
struct cublasLtMatmulPreferenceOpaque_t;
struct cublasLtMatrixLayoutOpaque_t;
enum { CUBLAS_OP_N = 0 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_TRANSA = 3,
    CUBLASLT_MATMUL_DESC_TRANSB = 4 };
enum cublasLtMatmulPreferenceAttributes_t { CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES = 7 };
enum cublasLtMatrixLayoutAttribute_t { CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT = 5,
    CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET = 6 };
enum cudaDataType_t { CUDA_R_16BF = 14, CUDA_R_32F = 0 };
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
int cublasLtMatmulPreferenceCreate(cublasLtMatmulPreferenceOpaque_t** pref);
int cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreferenceOpaque_t* pref,
    cublasLtMatmulPreferenceAttributes_t attr, const void* buf, size_t sizeInBytes);
int cublasLtMatmulAlgoGetHeuristic(cublasLtContext* lightHandle,
    cublasLtMatmulDescOpaque_t* operationDesc, cublasLtMatrixLayoutOpaque_t* Adesc,
    cublasLtMatrixLayoutOpaque_t* Bdesc, cublasLtMatrixLayoutOpaque_t* Cdesc,
    cublasLtMatrixLayoutOpaque_t* Ddesc, cublasLtMatmulPreferenceOpaque_t* preference,
    int requestedAlgoCount, cublasLtMatmulHeuristicResult_t* heuristicResultsArray,
    int* returnAlgoCount);
int cublasLtMatmul(cublasLtContext* lightHandle, cublasLtMatmulDescOpaque_t* computeDesc,
    const void* alpha, const void* A, cublasLtMatrixLayoutOpaque_t* Adesc, const void* B,
    cublasLtMatrixLayoutOpaque_t* Bdesc, const void* beta, const void* C,
    cublasLtMatrixLayoutOpaque_t* Cdesc, void* D, cublasLtMatrixLayoutOpaque_t* Ddesc,
    const cublasLtMatmulAlgo_t* algo, void* workspace, size_t workspaceSizeInBytes,
    CUstream_st* stream);
int cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreferenceOpaque_t* pref);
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
  Buffer<Bfloat16> A("A", {.rows = 8, .cols = 32, .ld = 8, .members = 3, .stride = 264,
      .reads = all}, npy<float>("A.npy"));
  Buffer<Bfloat16> B("B", {.rows = 32, .cols = 32, .ld = 32, .members = 3, .reads = all},
      npy<float>("B.npy"));
  Buffer<Bfloat16> C("C", {.rows = 8, .cols = 32, .ld = 8, .members = 3, .misalignment = 2});
  Buffer<Bfloat16> D("D", {.rows = 8, .cols = 32, .ld = 9, .members = 3, .stride = 296,
      .writes = all});

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_R_16BF, /*rows=*/8, /*cols=*/32, /*ld=*/8));
  CALL(cublasLtMatrixLayoutSetAttribute(Adesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(3),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Adesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(264), /*sizeInBytes=*/8));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_R_16BF, /*rows=*/32, /*cols=*/32, /*ld=*/32));
  CALL(cublasLtMatrixLayoutSetAttribute(Bdesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(3),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Bdesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(1024), /*sizeInBytes=*/8));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_R_16BF, /*rows=*/8, /*cols=*/32, /*ld=*/8));
  CALL(cublasLtMatrixLayoutSetAttribute(Cdesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(3),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Cdesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(256), /*sizeInBytes=*/8));
  cublasLtMatrixLayoutOpaque_t* Ddesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Ddesc, CUDA_R_16BF, /*rows=*/8, /*cols=*/32, /*ld=*/9));
  CALL(cublasLtMatrixLayoutSetAttribute(Ddesc, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, address_of(3),
      /*sizeInBytes=*/4));
  CALL(cublasLtMatrixLayoutSetAttribute(Ddesc, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      address_of(296), /*sizeInBytes=*/8));
  cublasLtMatmulPreferenceOpaque_t* preference = nullptr;
  CALL(cublasLtMatmulPreferenceCreate(&preference));
  CALL(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
      address_of(33554432), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulPreferenceSetAttribute(preference,
      CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, address_of(4), /*sizeInBytes=*/4));
  auto heuristicResultsArray = workspace<char>("heuristicResultsArray", /*size=*/64 * 96, /*on_host=*/true);
  int returnAlgoCount = -1;
  CALL(cublasLtMatmulAlgoGetHeuristic(handle, computeDesc, Adesc, Bdesc, Cdesc, Ddesc, preference,
      /*requestedAlgoCount=*/64, heuristicResultsArray, &returnAlgoCount));
  auto work = workspace<char>("work", /*size=*/33554432);
  CALL(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc, D, Ddesc,
      offer(heuristicResultsArray, 0, returnAlgoCount, /*bytes_each=*/96), work,
      /*workspaceSizeInBytes=*/33554432, stream));
  fetch(alpha, beta, A, B, C, D, heuristicResultsArray, work);
  CALL(cublasLtMatmulPreferenceDestroy(preference));
  CALL(cublasLtMatrixLayoutDestroy(Ddesc));
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  for (long i = 0; i < 3; ++i) {
    const auto sum = [&](auto of) {
      return times(of(alpha.before()), of(A.before(i)) * of(B.before(i))) +
             times(of(beta.before()), of(C.before(i)));
    };
    expect("product", i, near_each(D.after(i), sum,
        {.threshold = 16, .unit = 6994.194993823263 * 0x1p-23, .least_norm = 1.1754943508222875e-38},
        /*smallest=*/0x1p-126, /*exact_up_to=*/0x1p8, /*rounding=*/0x1p-7));
  }
}

int main() { run(test); }
