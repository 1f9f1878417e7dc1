// cublasLtMatmul/m=32,n=8,k=5,transa=T,alpha=-1,beta=general,pointers=device,types=c32,c=one_column,gap=8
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
enum { CUBLASLT_POINTER_MODE_DEVICE = 1, CUBLAS_OP_N = 0, CUBLAS_OP_T = 1 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_POINTER_MODE = 2,
    CUBLASLT_MATMUL_DESC_TRANSA = 3, CUBLASLT_MATMUL_DESC_TRANSB = 4 };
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
  Buffer<std::complex<float>> alpha("alpha", {.reads = all}, every_entry({-1, 0}));
  Buffer<std::complex<float>> beta("beta", {.reads = all}, every_entry({1.3, -1.1}));
  Buffer<std::complex<float>> A("A", {.rows = 5, .cols = 32, .ld = 5, .reads = all},
      npy<std::complex<float>>("A.npy"));
  Buffer<std::complex<float>> B("B", {.rows = 5, .cols = 8, .ld = 5, .reads = all}, {
      {-0.71784157, -0.21048704}, {0.6700266, 0.95067793}, {0.4419313, -0.109611176},
      {-0.9695296, 0.46833786}, {0.32314378, -0.49206454}, {-0.5152568, 0.18368405},
      {-0.19418554, -0.054298747}, {-0.7589482, -0.5577258},
      {0.85002166, 0.11782704}, {-0.30926892, -0.49797684}, {-0.22331372, -0.7921578},
      {0.95933443, -0.3638851}, {0.040664315, 0.07912845}, {0.53371584, 0.047623117},
      {-0.43735826, 0.188604}, {0.20379186, -0.34865347},
      {0.22825444, 0.8722715}, {0.4968196, -0.67060953}, {-0.89844424, 0.089170985},
      {0.76527095, -0.20727457}, {-0.5489419, 0.024442451}, {-0.34409514, 0.3376137},
      {-0.6254077, -0.9442541}, {-0.8371062, 0.080299266},
      {-0.04957271, 0.92843735}, {-0.28348356, 0.7699641}, {0.65967673, 0.5991422},
      {-0.5888044, -0.9351649}, {-0.6634522, 0.5137183}, {-0.8948245, -0.86815333},
      {0.97555846, 0.5927744}, {0.51568973, 0.26040065},
      {0.5404607, 0.13576064}, {-0.4727874, 0.03073692}, {0.65769637, -0.82752305},
      {0.017681248, -0.34118453}, {-0.984674, 0.17807345}, {0.25756872, 0.605227},
      {0.74046385, -0.014334767}, {-0.858594, -0.1787976},
  });
  Buffer<std::complex<float>> C("C", {.rows = 32, .cols = 1, .ld = 32, .reads = all}, {
      {0.99727243, 0.1492553}, {-0.56871086, 0.87365246}, {0.23858806, 0.6420055},
      {-0.39857325, -0.76861703}, {-0.7824964, 0.9679087}, {-0.54377264, -0.26647547},
      {-0.36719, -0.4058318}, {0.09567202, 0.6382221}, {-0.96389055, -0.11019945},
      {0.050129194, -0.47061536}, {0.22662751, -0.1417722}, {0.63635796, -0.6592473},
      {0.44097888, -0.06640606}, {-0.6629957, 0.66234773}, {0.49862063, -0.35454002},
      {-0.47004256, -0.9914841}, {0.24882445, -0.09476873}, {0.24890088, 0.13345844},
      {0.5370595, -0.6684354}, {0.72882766, 0.77458763}, {0.17711596, -0.8936548},
      {0.41870072, -0.8373189}, {0.054916665, -0.9213317}, {0.19107625, -0.44450298},
      {-0.28175783, -0.08041292}, {0.69843316, -0.45055732}, {-0.7758789, 0.4642011},
      {-0.94141144, -0.787126}, {-0.027966266, 0.36237478}, {0.7495272, 0.58687437},
      {0.27737704, 0.88315654}, {-0.17311573, 0.98874557},
  });
  Buffer<std::complex<float>> D("D", {.rows = 32, .cols = 8, .ld = 32, .writes = all});

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_32F, CUDA_C_32F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_T), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_POINTER_MODE,
      address_of(CUBLASLT_POINTER_MODE_DEVICE), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_C_32F, /*rows=*/5, /*cols=*/32, /*ld=*/5));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_C_32F, /*rows=*/5, /*cols=*/8, /*ld=*/5));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_C_32F, /*rows=*/32, /*cols=*/8, /*ld=*/0));
  cublasLtMatrixLayoutOpaque_t* Ddesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Ddesc, CUDA_C_32F, /*rows=*/32, /*cols=*/8, /*ld=*/32));
  auto work = workspace<char>("work", /*size=*/33554432);
  allow_unsupported(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc,
      D, Ddesc, /*algo=*/nullptr, work, /*workspaceSizeInBytes=*/33554432, stream));
  fetch(alpha, beta, A, B, C, D, work);
  CALL(cublasLtMatrixLayoutDestroy(Ddesc));
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  const auto sum = [&](auto of) {
    return times(of(alpha.before()), transpose(of(A.before())) * of(B.before())) +
           times(of(beta.before()), of(C.before()) * ones(1, 8));
  };
  expect("product", near_each(D.after(), sum, {.threshold = 16, .unit = 0x1p-23},
      /*smallest=*/0x1p-126, /*exact_up_to=*/0x1p24));
}

int main() { run(test); }
