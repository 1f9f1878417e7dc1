// Threads with a handle, a stream and memory of their own get CUSOLVER_STATUS_INTERNAL_ERROR.
// With CUDA_LOG_FILE=stderr the driver names the cause: a launch asks for more shared memory than
// the kernel is allowed at that moment.
#include <atomic>
#include <chrono>
#include <thread>

#include "standalone.hpp"

namespace {

template <class T>
void call_for_a_while(const std::vector<T>& input, unsigned seed, int seconds,
                      std::atomic<int>& calls, std::atomic<int>& refused) {
  cusolverDnHandle_t handle = nullptr;
  cudaStream_t stream = nullptr;
  syevjInfo_t params = nullptr;
  require(cusolverDnCreate(&handle));
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  require(cusolverDnSetStream(handle, stream));
  require(cusolverDnCreateSyevjInfo(&params));
  const Device<T> original(input);
  const Device<T> a(input);
  const Device<Real<T>> w(130);
  const Device<T> work(1 << 20);
  const Device<int> info(1);

  std::mt19937 random(seed);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  for (; std::chrono::steady_clock::now() < end && refused < 3; ++calls) {
    const int n = 33 + static_cast<int>(random() % 98);
    const auto jobz = random() % 2 == 0 ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const auto uplo = random() % 2 == 0 ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    require(
        cudaMemcpyAsync(a, original, input.size() * sizeof(T), cudaMemcpyDeviceToDevice, stream));
    int lwork = 0;
    require(
        HERMITIAN(T, evjBatched_bufferSize)(handle, jobz, uplo, n, a, 130, w, &lwork, params, 1));
    require(lwork > 1 << 20 ? 1 : 0);
    if (HERMITIAN(T, evjBatched)(handle, jobz, uplo, n, a, 130, w, work, lwork, info, params, 1) ==
        CUSOLVER_STATUS_INTERNAL_ERROR)
      ++refused;
    require(cudaStreamSynchronize(stream));
  }
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    const auto input = matrix<T>(130, 130, [](long, long) { return normal_entry<Real<T>>(); });
    std::atomic<int> refused = 0;
    for (const unsigned threads : {1, 16}) {
      std::atomic<int> calls = 0;
      std::vector<std::jthread> callers(threads);
      for (unsigned i = 0; i < threads; ++i)
        callers[i] = std::jthread(
            [&, i] { call_for_a_while(input, i, threads == 1 ? 1 : 40, calls, refused); });
      callers.clear();
      std::printf("%c %u threads: %d of %d calls refused\n", letter<T>, threads, refused.load(),
                  calls.load());
    }
    return refused.load();
  });
}
