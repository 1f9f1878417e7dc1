// Xgetrf factorises a matrix once packed, and once with columns so far apart that the last ones
// begin beyond element 2³¹. It needs 9 GiB on the GPU.
#include "standalone.hpp"

namespace {

struct Factors {
  cudaError_t error = cudaSuccess;
  std::vector<float> lu;
};

Factors getrf(const std::vector<float>& values, long m, long n, long lda) {
  float* a = nullptr;
  const std::size_t column = m * sizeof(float);
  const std::size_t pitch = lda * sizeof(float);
  require(cudaMalloc(reinterpret_cast<void**>(&a), n * pitch));
  for (long j = 0; j < n; ++j)
    require(cudaMemcpy(a + j * lda, &values[j * m], column, cudaMemcpyHostToDevice));
  cusolverDnParams_t params = nullptr;
  require(cusolverDnCreateParams(&params));
  std::size_t on_device = 0;
  std::size_t on_host = 0;
  require(cusolverDnXgetrf_bufferSize(solver(), params, m, n, CUDA_R_32F, a, lda, CUDA_R_32F,
                                      &on_device, &on_host));
  const Device<char> work(on_device);
  std::vector<char> host_work(on_host);
  const Device<std::int64_t> pivots(std::min(m, n));
  const Device<int> info(1);
  cusolverDnXgetrf(solver(), params, m, n, CUDA_R_32F, a, lda, pivots, CUDA_R_32F, work, on_device,
                   host_work.data(), on_host, info);

  Factors factors{cudaDeviceSynchronize(), values};
  for (long j = 0; j < n && factors.error == cudaSuccess; ++j)
    require(cudaMemcpy(&factors.lu[j * m], a + j * lda, column, cudaMemcpyDeviceToHost));
  cudaFree(a);
  return factors;
}

}  // namespace

int main() {
  const long m = 16;
  const long n = 16;
  const long lda = 9L << 24;
  const auto a = matrix<float>(m, n, [](long, long) { return normal_entry<float>(); });
  const Factors packed = getrf(a, m, n, m);
  require(packed.error);
  const Factors apart = getrf(a, m, n, lda);
  std::printf("m=%ld n=%ld lda=%ld: %s, and the factors %s\n", m, n, lda,
              cudaGetErrorName(apart.error), apart.lu == packed.lu ? "agree" : "differ");
  return apart.lu == packed.lu ? 0 : 1;
}
