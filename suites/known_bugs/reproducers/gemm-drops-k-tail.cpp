// With half-precision ones for A and B, every entry of the product must be exactly k.
#include <cublasLt.h>

#include "standalone.hpp"

namespace {

constexpr int deepest = 32800;
constexpr std::size_t workspace_bytes = 32 << 20;
constexpr float one = 1;
constexpr float zero = 0;

struct Product {
  Device<std::uint16_t> ones{std::vector<std::uint16_t>(64L * deepest, 0x3C00)};
  Device<float> c{64L * 64};
  Device<char> workspace{workspace_bytes};
  cublasLtHandle_t lt = nullptr;

  bool gemm_ex_is_short(int m, int n, int k, cublasOperation_t transb) const {
    require(cublasGemmEx(blas(), CUBLAS_OP_N, transb, m, n, k, &one, ones, CUDA_R_16F, m, ones,
                         CUDA_R_16F, transb == CUBLAS_OP_N ? k : n, &zero, c, CUDA_R_32F, m,
                         CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    return c.get()[0] != static_cast<float>(k);
  }

  bool matmul_is_short(int m, int n, int k) const {
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t a_layout;
    cublasLtMatrixLayoutOpaque_t b_layout;
    cublasLtMatrixLayoutOpaque_t c_layout;
    require(cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    require(cublasLtMatrixLayoutInit(&a_layout, CUDA_R_16F, m, k, m));
    require(cublasLtMatrixLayoutInit(&b_layout, CUDA_R_16F, k, n, k));
    require(cublasLtMatrixLayoutInit(&c_layout, CUDA_R_32F, m, n, m));
    require(cublasLtMatmul(lt, &operation, &one, ones, &a_layout, ones, &b_layout, &zero, c,
                           &c_layout, c, &c_layout, nullptr, workspace, workspace_bytes, nullptr));
    return c.get()[0] != static_cast<float>(k);
  }
};

}  // namespace

int main() {
  Product product;
  require(cublasLtCreate(&product.lt));
  int faults = sweep('H', "cublasLtMatmul 32x32, k", 1, 16384,
                     [&](int k) { return product.matmul_is_short(32, 32, k); });
  faults += sweep('H', "cublasGemmEx 32x32, k", 1, 16384,
                  [&](int k) { return product.gemm_ex_is_short(32, 32, k, CUBLAS_OP_N); });
  faults += sweep('H', "cublasGemmEx 32x8, B transposed, k", 1, deepest,
                  [&](int k) { return product.gemm_ex_is_short(32, 8, k, CUBLAS_OP_T); });
  return faults > 0 ? 1 : 0;
}
