// cusolverDnSgesvdaStridedBatched/m=2,n=1,plant=nan
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.4/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-12.4/nvidia/cusparse/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cusparse/lib -l:libcusparse.so.12 -L/opt/cuda-12.4/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12 -L/opt/cuda-12.4/nvidia/nvjitlink/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/nvjitlink/lib -l:libnvJitLink.so.12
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
int cusolverDnSgesvdaStridedBatched_bufferSize(cusolverDnContext* handle,
    cusolverEigMode_t jobz, int rank, int m, int n, const float* d_A, int lda,
    long long strideA, const float* d_S, long long strideS, const float* d_U, int ldu,
    long long strideU, const float* d_V, int ldv, long long strideV, int* lwork, int batchSize);
int cusolverDnSgesvdaStridedBatched(cusolverDnContext* handle, cusolverEigMode_t jobz, int rank,
    int m, int n, const float* d_A, int lda, long long strideA, float* d_S, long long strideS,
    float* d_U, int ldu, long long strideU, float* d_V, int ldv, long long strideV,
    float* d_work, int lwork, int* d_info, double* h_R_nrmF, int batchSize);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> A("A", {.rows = 2, .cols = 1, .ld = 2, .reads = all}, {
      -0.82653993, NAN,
  });
  Buffer<float> S("S", {.writes = all});
  Buffer<float> U("U", {.rows = 2, .cols = 1, .ld = 2, .writes = all});
  Buffer<float> V("V", {.rows = 1, .cols = 1, .ld = 1, .writes = all});
  Buffer<int> info("info", {.writes = all});
  Buffer<double> h_R_nrmF("h_R_nrmF", {.writes = all, .on_host = true});

  int lwork = -1;
  CALL(cusolverDnSgesvdaStridedBatched_bufferSize(handle, CUSOLVER_EIG_MODE_VECTOR, /*rank=*/1,
      /*m=*/2, /*n=*/1, A, /*lda=*/2, /*strideA=*/2, S, /*strideS=*/1, U, /*ldu=*/2,
      /*strideU=*/2, V, /*ldv=*/1, /*strideV=*/1, &lwork, /*batchSize=*/1));
  auto d_work = workspace<float>("d_work", lwork);
  CALL(cusolverDnSgesvdaStridedBatched(handle, CUSOLVER_EIG_MODE_VECTOR, /*rank=*/1, /*m=*/2,
      /*n=*/1, A, /*lda=*/2, /*strideA=*/2, S, /*strideS=*/1, U, /*ldu=*/2, /*strideU=*/2, V,
      /*ldv=*/1, /*strideV=*/1, d_work, lwork, info, h_R_nrmF, /*batchSize=*/1));
  fetch(A, S, U, V, info, h_R_nrmF, d_work);

  expect("info", at_least(info.after(), -32));
  if (info.after().integer() == 0 && all_finite(A.before()).integer() == 0)
    expect("non-finite", equal(all_finite(S.after()), 0));
  if (info.after().integer() == 0 && all_finite(A.before()).integer() == 0)
    expect("non-finite", equal(1 * all_finite(S.after()) * all_finite(U.after()) * all_finite(V.after()) * all_finite(h_R_nrmF.after()),
        0));
}

int main() { run(test); }
