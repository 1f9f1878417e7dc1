// cusolverDnDgesvdaStridedBatched/m=17,n=17,batch=2,illegal=batchSize
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-13.5/nvidia/cu13/lib -Wl,-rpath,/opt/cuda-13.5/nvidia/cu13/lib -l:libcusolver.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
enum cusolverEigMode_t { CUSOLVER_EIG_MODE_VECTOR = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnDgesvdaStridedBatched_bufferSize(cusolverDnContext* handle,
    cusolverEigMode_t jobz, int rank, int m, int n, const double* d_A, int lda,
    long long strideA, const double* d_S, long long strideS, const double* d_U, int ldu,
    long long strideU, const double* d_V, int ldv, long long strideV, int* lwork,
    int batchSize);
int cusolverDnDgesvdaStridedBatched(cusolverDnContext* handle, cusolverEigMode_t jobz, int rank,
    int m, int n, const double* d_A, int lda, long long strideA, double* d_S, long long strideS,
    double* d_U, int ldu, long long strideU, double* d_V, int ldv, long long strideV,
    double* d_work, int lwork, int* d_info, double* h_R_nrmF, int batchSize);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 17, .cols = 17, .ld = 17, .members = 2, .reads = all},
      npy<double>("A.npy"));
  Buffer<double> S("S", {.rows = 17, .members = 2, .writes = all});
  Buffer<double> U("U", {.rows = 17, .cols = 17, .ld = 17, .members = 2, .writes = all});
  Buffer<double> V("V", {.rows = 17, .cols = 17, .ld = 17, .members = 2, .writes = all});
  Buffer<int> info("info", {.members = 2, .writes = all});
  Buffer<double> h_R_nrmF("h_R_nrmF", {.members = 2, .writes = all, .on_host = true});

  int lwork = -1;
  CALL(cusolverDnDgesvdaStridedBatched_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, /*rank=*/17,
      /*m=*/17, /*n=*/17, A, /*lda=*/17, /*strideA=*/289, S, /*strideS=*/17, U, /*ldu=*/17,
      /*strideU=*/289, V, /*ldv=*/17, /*strideV=*/289, &lwork, /*batchSize=*/2));
  auto d_work = workspace<double>("d_work", lwork);
  require_refusal(/*INVALID_VALUE=*/3, cusolverDnDgesvdaStridedBatched(handle,
      CUSOLVER_EIG_MODE_VECTOR, /*rank=*/17, /*m=*/17, /*n=*/17, A, /*lda=*/17, /*strideA=*/289,
      S, /*strideS=*/17, U, /*ldu=*/17, /*strideU=*/289, V, /*ldv=*/17, /*strideV=*/289, d_work,
      lwork, info, h_R_nrmF, /*batchSize=*/-1));
  fetch(A, S, U, V, info, h_R_nrmF, d_work);

  expect("info", equal(info.after(), -20));
}

int main() { run(test); }
