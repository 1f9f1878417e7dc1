// cublasDsymv_v2/n=17,mode=nondeterministic
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.8/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasContext;
enum cublasAtomicsMode_t { CUBLAS_ATOMICS_ALLOWED = 1, CUBLAS_ATOMICS_NOT_ALLOWED = 0 };
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasSetAtomicsMode(cublasContext* handle, cublasAtomicsMode_t mode);
int cublasDsymv_v2(cublasContext* handle, cublasFillMode_t uplo, int n, const double* alpha,
    const double* A, int lda, const double* x, int incx, const double* beta, double* y,
    int incy);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> alpha("alpha", {.reads = all, .on_host = true}, every_entry(1));
  Buffer<double> beta("beta", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<double> A("A", {.rows = 17, .cols = 17, .ld = 17, .reads = lower}, npy<double>("A.npy"));
  Buffer<double> x("x", {.rows = 1, .cols = 17, .ld = 1, .reads = all}, {
      0.7155130540673449, 0.8923832141609034, -0.133521103151093, -0.9803173664063958,
      0.6135493552486826, 0.018676683504703417, 0.3087056309881968, -0.35653909465653655,
      0.04006600075264144, 0.8273950505539118, -0.051374330853297234, -0.13466443133523254,
      0.1757322313089993, 0.42880626126514665, 0.15750394696047865, -0.2625035162485514,
      -0.04744819976307246,
  });
  Buffer<double> y("y", {.rows = 1, .cols = 17, .ld = 1, .writes = all});

  CALL(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED));
  CALL(cublasDsymv_v2(handle, CUBLAS_FILL_MODE_LOWER, /*n=*/17, alpha, A, /*lda=*/17, x,
      /*incx=*/1, beta, y, /*incy=*/1));
  fetch(alpha, beta, A, x, y);
  CALL(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_NOT_ALLOWED));

  const auto sum = [&](auto of) {
    return transpose(times(of(alpha.before()), symmetric_from(triangle(of(A.before()), lower), lower) * transpose(of(x.before())))) +
           times(of(beta.before()), of(y.before()));
  };
  expect("product", near_each(y.after(), sum,
      {.threshold = 16, .unit = 1.3743685418725535 * 0x1p-52}, /*smallest=*/0x1p-1022,
      /*exact_up_to=*/0x1p53));
}

int main() { run(test); }
