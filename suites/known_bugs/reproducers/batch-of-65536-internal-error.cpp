// XsyevBatched decomposes 65,535 matrices of order 2, and fails for one more. The workspace takes
// 17 GB in single precision, so it stays on the device.
#include <array>

#include "standalone.hpp"

namespace {

template <class T>
bool is_refused(int batch) {
  constexpr int n = 2;
  constexpr std::array types{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  constexpr cudaDataType type = types[type_index<T>];
  constexpr cudaDataType real_type = types[type_index<Real<T>>];
  const Device<T> a(matrix<T>(n, long{n} * batch, [](long, long) { return standard_normal(); }));
  const Device<Real<T>> w(long{n} * batch);
  const Device<int> info(batch);
  cusolverDnParams_t params = nullptr;
  require(cusolverDnCreateParams(&params));
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  require(cusolverDnXsyevBatched_bufferSize(solver(), params, CUSOLVER_EIG_MODE_VECTOR,
                                            CUBLAS_FILL_MODE_LOWER, n, type, a, n, real_type, w,
                                            type, &device_bytes, &host_bytes, batch));
  void* work = nullptr;
  require(cudaMalloc(&work, device_bytes));
  require(cudaMemset(work, 0, device_bytes));
  std::vector<char> host_work(host_bytes + 1);
  const cusolverStatus_t status = cusolverDnXsyevBatched(
      solver(), params, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, type, a, n, real_type,
      w, type, work, device_bytes, host_work.data(), host_bytes, info, batch);
  require(cudaFree(work));
  if (status != CUSOLVER_STATUS_INTERNAL_ERROR) require(status);
  return status == CUSOLVER_STATUS_INTERNAL_ERROR;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    return sweep(letter<T>, "INTERNAL_ERROR, batch", 65535, 65537, is_refused<T>);
  });
}
