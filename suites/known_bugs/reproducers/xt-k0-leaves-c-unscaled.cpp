// With k = 0, cublasXt copies C to the GPU and back, and neither scales it nor waits in between.
// So C mostly comes back as it was, and on a busy GPU sometimes as what its buffer held before.
#include <cublasXt.h>

#include <chrono>
#include <thread>

#include "standalone.hpp"

namespace {

// Keeps the GPU busy with unrelated work on streams of its own, for as long as it lives.
class OtherStreams {
 public:
  OtherStreams() {
    for (int i = 0; i < 6; ++i) threads_.emplace_back(work);
  }

 private:
  static void work(const std::stop_token& stop) {
    constexpr std::size_t bytes = 4 << 20;
    const Device<char> device(bytes);
    void* host = nullptr;
    cudaStream_t stream = nullptr;
    require(cudaMallocHost(&host, bytes));
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    while (!stop.stop_requested()) {
      require(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream));
      require(cudaMemsetAsync(device, 0, bytes, stream));
      require(cudaStreamSynchronize(stream));
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
  }

  std::vector<std::jthread> threads_;
};

bool is_ever_wrong(const char* how, cublasXtHandle_t handle, float* c) {
  constexpr std::size_t n = 3;
  const float alpha = 1;
  const float beta = 2;
  int unscaled = 0;
  int other = 0;
  for (int call = 1; call <= 500; ++call) {
    const auto value = static_cast<float>(call);
    std::fill_n(c, n * n, value);
    require(cublasXtSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, n, 0, &alpha, c + n * n, n,
                          &beta, c, n));
    if (c[0] != beta * value) ++(c[0] == value ? unscaled : other);
  }
  std::printf("%s GPU, 500 calls: %d leave C unscaled, and %d give other values\n", how, unscaled,
              other);
  return unscaled + other > 0;
}

}  // namespace

int main() {
  cublasXtHandle_t handle = nullptr;
  int device = 0;
  void* c = nullptr;
  require(cublasXtCreate(&handle));
  require(cublasXtDeviceSelect(handle, 1, &device));
  require(cudaMallocHost(&c, 1024));
  const bool when_idle = is_ever_wrong("idle", handle, static_cast<float*>(c));
  const OtherStreams busy;
  return is_ever_wrong("busy", handle, static_cast<float*>(c)) || when_idle ? 1 : 0;
}
