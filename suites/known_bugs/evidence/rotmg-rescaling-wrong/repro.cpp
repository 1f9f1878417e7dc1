// cublasSrotmg_v2/matrix=ones,apart=30,seed=5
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
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasSrotmg_v2(cublasContext* handle, float* d1, float* d2, float* x1, const float* y1,
    float* param);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> d1("d1", {.rows = 1, .cols = 1, .ld = 1, .reads = all, .writes = all,
      .on_host = true}, every_entry(1.25));
  Buffer<float> d2("d2", {.rows = 1, .cols = 1, .ld = 1, .reads = all, .writes = all,
      .on_host = true}, every_entry(1.1641532e-09));
  Buffer<float> x1("x1", {.rows = 1, .cols = 1, .ld = 1, .reads = all, .writes = all,
      .on_host = true}, every_entry(1));
  Buffer<float> y1("y1", {.rows = 1, .cols = 1, .ld = 1, .reads = all, .on_host = true},
      every_entry(1));
  Buffer<float> param("param", {.rows = 5, .writes = all, .on_host = true});

  CALL(cublasSrotmg_v2(handle, d1, d2, x1, y1, param));
  fetch(d1, d2, x1, y1, param);

  const Matrix product_d1 =
      diagonal_matrix(powers(stacked(d1.after(), d2.after()), 0.5), 2, 0) * rotm_matrix(param.after());
  expect("unit", orthogonal(product_d1 * diagonal_matrix(powers(stacked(d1.before(), d2.before()), -0.5), 2, 0),
      {.threshold = 16, .unit = 0x1p-23}));
  expect("zero", near(product_d1 * stacked(x1.before(), y1.before()),
      stacked(powers(d1.after(), 0.5) * x1.after(), 0), {.threshold = 16, .unit = 2 * 0x1p-23}));
}

int main() { run(test); }
