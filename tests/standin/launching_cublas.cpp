// The stand-in libcublas, with a gemm that launches kernels: one for all sizes, and one for each n.
#define cublasDgemm_v2 plain_dgemm
#include "tests/standin/cublas.cpp"
#undef cublasDgemm_v2

#include "tests/standin/launch.hpp"

extern "C" cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const double* alpha, const double* a, int lda,
                                         const double* b, int ldb, const double* beta, double* c,
                                         int ldc) {
  standin::launch("cuconform_fill");
  standin::launch("_Z5scaleIdEvPT_i");
  standin::launch("gemm_" + std::to_string(n));
  return plain_dgemm(handle, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}
