#pragma once

#include <chrono>
#include <thread>

#include "standalone.hpp"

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
