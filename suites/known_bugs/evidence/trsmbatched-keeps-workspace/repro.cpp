// cublasStrsmBatched/m=1,n=65,side=R,trans=C,pointers=device,matrix=zero,workspace=32
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed
//   -L/usr/local/cuda-13.0/targets/x86_64-linux/lib
//   -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcublas.so.13
//   -l:libcublasLt.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasContext;
enum cublasDiagType_t { CUBLAS_DIAG_NON_UNIT = 0 };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cublasOperation_t { CUBLAS_OP_C = 2 };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_DEVICE = 1, CUBLAS_POINTER_MODE_HOST = 0 };
enum cublasSideMode_t { CUBLAS_SIDE_RIGHT = 1 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasSetPointerMode_v2(cublasContext* handle, cublasPointerMode_t mode);
int cublasSetWorkspace_v2(cublasContext* handle, void* workspace, size_t workspaceSizeInBytes);
int cublasStrsmBatched(cublasContext* handle, cublasSideMode_t side, cublasFillMode_t uplo,
                       cublasOperation_t trans, cublasDiagType_t diag, int m, int n,
                       const float* alpha, const float* const* A, int lda, float* const* B, int ldb,
                       int batchCount);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> alpha("alpha", {.reads = all}, every_entry(1));
  Buffer<float> A("A", {.rows = 65, .cols = 65, .ld = 65, .reads = lower}, npy<float>("A.npy"));
  Buffer<float> B("B", {.rows = 1, .cols = 65, .ld = 1, .reads = all, .writes = all},
                  every_entry(0));

  CALL(cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_DEVICE));
  auto work = workspace<char>("work", /*size=*/33554432);
  CALL(cublasSetWorkspace_v2(handle, work, /*workspaceSizeInBytes=*/33554432));
  CALL(cublasStrsmBatched(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_C,
                          CUBLAS_DIAG_NON_UNIT, /*m=*/1, /*n=*/65, alpha, A.pointers(), /*lda=*/65,
                          B.pointers(),
                          /*ldb=*/1, /*batchCount=*/1));
  fetch(alpha, A, B, work);
  CALL(cublasSetWorkspace_v2(handle, work, /*workspaceSizeInBytes=*/33554432));
  CALL(cublasSetStream_v2(handle, stream));
  CALL(cublasSetPointerMode_v2(handle, CUBLAS_POINTER_MODE_HOST));

  const Matrix adjoint_A = adjoint(triangle(A.before(), lower));
  expect("residual", near(B.after() * adjoint_A, times(alpha.before(), B.before()),
                          {.threshold = 30, .unit = 2.6874192494328497 * 0x1p-24},
                          /*factors=*/{adjoint_A, B.after()}));
}

int main() { run(test); }
