// cusolverDnDorgqr/m=5,n=5,k=0
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublas.so.11 -l:libcublasLt.so.11
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnDorgqr_bufferSize(cusolverDnContext* handle, int m, int n, int k, const double* A,
    int lda, const double* tau, int* lwork);
int cusolverDnDorgqr(cusolverDnContext* handle, int m, int n, int k, double* A, int lda,
    const double* tau, double* work, int lwork, int* info);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 5, .cols = 5, .ld = 5, .reads = all, .writes = all}, {
      -0.826539921331032, -0.1974791266881053, -0.9937979712969389, -0.17081931155688368,
      -0.0721890855265439,
      0.6185124034395588, -0.03271866035837867, 0.7557895032203332, 0.6744608418318951,
      0.2195479870348367,
      -0.7997912730426375, -0.9945753171253109, 0.22063609109212634, -0.3823283671934623,
      0.10887890144970269,
      0.06280846162700038, 0.4900843320899402, -0.9488810733777693, 0.2651757479252237,
      -0.7410236258764875,
      0.3715780341125048, -0.42456393934507464, -0.44395702237635803, 0.7621579258519322,
      0.001235212264092178,
  });
  Buffer<double> tau("tau", {.rows = 0, .reads = all}, {});
  Buffer<int> info("info", {.writes = all});

  int lwork = -1;
  CALL(cusolverDnDorgqr_bufferSize(handle, /*m=*/5, /*n=*/5, /*k=*/0, A, /*lda=*/5, tau, &lwork));
  auto work = workspace<double>("work", lwork);
  CALL(cusolverDnDorgqr(handle, /*m=*/5, /*n=*/5, /*k=*/0, A, /*lda=*/5, tau, work, lwork, info));
  fetch(A, tau, info, work);

  expect("info", equal(info.after(), 0));
  expect("product", near(A.after(), q_factor(A.before(), tau.before()),
      {.threshold = 30, .unit = 5 * 0x1p-53}));
}

int main() { run(test); }
