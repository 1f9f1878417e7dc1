// Sums of ones through the three forms of GemmEx. At some depths the result is not k.
#include <algorithm>
#include <array>
#include <cstdint>

#include "standalone.hpp"

namespace {

constexpr int deepest = 32800;
constexpr int side = 32;

void print_range(const std::vector<int>& depths) {
  if (!depths.empty())
    std::printf(", from %d to %d; %td are multiples of 4", depths.front(), depths.back(),
                std::ranges::count_if(depths, [](int k) { return k % 4 == 0; }));
  std::puts("");
}

template <class Input, class Output>
int count_faults(const char* name, Input one, cudaDataType input, cublasOperation_t transa) {
  constexpr bool integer = std::is_integral_v<Output>;
  const cudaDataType output = integer ? CUDA_R_32I : CUDA_R_32F;
  const cublasComputeType_t compute = integer ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
  const Device<Input> ones(std::vector<Input>(std::size_t{side} * deepest, one));
  const Device<Output> c(std::size_t{side} * side);
  const Device<void*> inputs = pointer_to(ones);
  const Device<void*> results = pointer_to(c);
  const Output alpha = 1;
  const Output beta = 0;

  const auto multiply = [&](int form, int k) {
    const int ldb = (k + 3) / 4 * 4;
    const int lda = transa == CUBLAS_OP_N ? side : ldb;
    if (form == 0)
      return cublasGemmEx(blas(), transa, CUBLAS_OP_N, side, side, k, &alpha, ones, input, lda,
                          ones, input, ldb, &beta, c, output, side, compute, CUBLAS_GEMM_DEFAULT);
    if (form == 1)
      return cublasGemmBatchedEx(blas(), transa, CUBLAS_OP_N, side, side, k, &alpha, inputs, input,
                                 lda, inputs, input, ldb, &beta, results, output, side, 1, compute,
                                 CUBLAS_GEMM_DEFAULT);
    return cublasGemmStridedBatchedEx(blas(), transa, CUBLAS_OP_N, side, side, k, &alpha, ones,
                                      input, lda, 0, ones, input, ldb, 0, &beta, c, output, side, 0,
                                      1, compute, CUBLAS_GEMM_DEFAULT);
  };

  int faults = 0;
  for (const int form : {0, 1, 2}) {
    std::vector<int> wrong;
    for (int k = 4; k < deepest; k += integer ? 1 : 4) {
      if (multiply(form, k) != CUBLAS_STATUS_SUCCESS || c.get()[0] == static_cast<Output>(k))
        continue;
      if (wrong.empty()) std::printf("k=%d gives %.0f. ", k, static_cast<double>(c.get()[0]));
      wrong.push_back(k);
    }
    std::printf("%s, %s, transa=%c: %zu depths are wrong",
                std::array{"GemmEx", "GemmBatchedEx", "GemmStridedBatchedEx"}.at(form), name,
                "NT"[transa], wrong.size());
    print_range(wrong);
    faults += static_cast<int>(wrong.size());
  }
  return faults;
}

}  // namespace

int main() {
  int faults = count_faults<std::int8_t, int>("int8", 1, CUDA_R_8I, CUBLAS_OP_T);
  for (const cublasOperation_t transa : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    faults += count_faults<std::uint16_t, float>("half", 0x3C00, CUDA_R_16F, transa);
    faults += count_faults<std::uint16_t, float>("bfloat16", 0x3F80, CUDA_R_16BF, transa);
  }
  return faults > 0 ? 1 : 0;
}
