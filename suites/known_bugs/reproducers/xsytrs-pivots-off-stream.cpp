// Xsytrs reads its pivots without waiting for the handle's stream. Behind the work that writes
// them, it solves with whatever the memory held before, or takes that for an address.
#include <array>
#include <chrono>
#include <numeric>
#include <thread>

#include "standalone.hpp"

namespace {

using Pivots = std::vector<std::int64_t>;

// The pivots are `earlier` until the stream has copied the right ones. Empty if the solve fails.
template <class T>
std::vector<T> solve(cudaStream_t stream, const Pivots& earlier, bool wait_first) {
  constexpr auto type = std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}[type_index<T>];
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  const long n = std::ssize(earlier);
  const Device<T> a(
      matrix<T>(n, n, [](long i, long j) { return i == j ? static_cast<double>(1 + i) : 0.1; }));
  const Device<T> b(matrix<T>(n, 1, [](long i, long) { return 1 + i * i; }));
  const Device<std::int64_t> pivots(earlier);
  const Device<std::int64_t> right_pivots(Pivots(n, n));
  const Device<int> info(1);
  std::size_t on_device = 0;
  std::size_t on_host = 0;
  require(cusolverDnXsytrs_bufferSize(solver(), lower, n, 1, type, a, n, right_pivots, type, b, n,
                                      &on_device, &on_host));
  const Device<char> work(on_device);
  std::vector<char> host_work(on_host);
  require(cudaDeviceSynchronize());

  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
  require(cudaLaunchHostFunc(stream, pause, nullptr));
  require(cudaMemcpyAsync(pivots, right_pivots, n * sizeof(std::int64_t), cudaMemcpyDeviceToDevice,
                          stream));
  if (wait_first) require(cudaStreamSynchronize(stream));
  require(cusolverDnXsytrs(solver(), lower, n, 1, type, a, n, pivots, type, b, n, work, on_device,
                           host_work.data(), on_host, info));
  if (const cudaError_t error = cudaStreamSynchronize(stream)) {
    std::printf("n=%ld: the stream ends in %s\n", n, cudaGetErrorName(error));
    return {};
  }
  return b.get();
}

}  // namespace

int main() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  require(cusolverDnSetStream(solver(), stream));
  const int differs = in_all_types([&]<class T>(T) {
    int count = 0;
    for (const long n : {2, 17, 130}) {
      Pivots no_swaps(n);
      std::iota(no_swaps.begin(), no_swaps.end(), 1);
      // This call also loads the kernels, which would make the next one wait for the stream.
      const auto right = solve<T>(stream, no_swaps, true);
      const bool same = solve<T>(stream, no_swaps, false) == right;
      std::printf("%c n=%ld: behind the copy of its pivots, the solution is %s\n", letter<T>, n,
                  same ? "the same" : "another");
      count += same ? 0 : 1;
    }
    return count;
  });
  const bool fails = solve<float>(stream, Pivots(17, -(1L << 51)), false).empty();
  return differs != 0 || fails ? 1 : 0;
}
