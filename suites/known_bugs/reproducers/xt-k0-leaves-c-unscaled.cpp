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

constexpr std::size_t n = 3;

// Calls `update`, which must double C.
template <class T, class Update>
int count_wrong(const char* name, T* c, Update update) {
  int unscaled = 0;
  int other = 0;
  for (int call = 1; call <= 200 && other == 0; ++call) {
    const T value = static_cast<Real<T>>(call);
    std::fill_n(c, n * n, value);
    require(update());
    if (c[0] != value + value) ++(c[0] == value ? unscaled : other);
  }
  std::printf("  %c%s: %d calls leave C unscaled, and %d give another value\n", letter<T>, name,
              unscaled, other);
  return unscaled + other;
}

#define XT(T, name) PICK(T, cublasXt, name, name)
#define COMPLEX_XT(T, name) \
  (std::get<type_index<T> - 2>(std::make_tuple(cublasXtC##name, cublasXtZ##name)))

template <class T>
int count_wrong_updates(cublasXtHandle_t xt, T* memory) {
  using Entry =
      std::tuple_element_t<type_index<T>, std::tuple<float, double, cuComplex, cuDoubleComplex>>;
  memory[n * n] = 1;
  memory[n * n + 1] = 2;
  auto* c = reinterpret_cast<Entry*>(memory);
  const Entry* alpha = c + n * n;
  const Entry* beta = alpha + 1;
  const Entry* a = beta + 1;
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  constexpr auto op = CUBLAS_OP_N;
  int wrong = 0;
  const auto update = [&](const char* name, auto routine, auto... before_c) {
    wrong += count_wrong(name, memory, [&] { return routine(xt, before_c..., c, n); });
  };
  update("gemm", XT(T, gemm), op, op, n, n, 0, alpha, a, n, a, n, beta);
  update("syrk", XT(T, syrk), lower, op, n, 0, alpha, a, n, beta);
  update("syr2k", XT(T, syr2k), lower, op, n, 0, alpha, a, n, a, n, beta);
  update("syrkx", XT(T, syrkx), lower, op, n, 0, alpha, a, n, a, n, beta);
  if constexpr (!is_real<T>) {
    update("herk", COMPLEX_XT(T, herk), lower, op, n, 0, &alpha->x, a, n, &beta->x);
    update("her2k", COMPLEX_XT(T, her2k), lower, op, n, 0, alpha, a, n, a, n, &beta->x);
    update("herkx", COMPLEX_XT(T, herkx), lower, op, n, 0, alpha, a, n, a, n, &beta->x);
  }
  return wrong;
}

}  // namespace

int main() {
  cublasXtHandle_t xt = nullptr;
  int device = 0;
  void* memory = nullptr;
  require(cublasXtCreate(&xt));
  require(cublasXtDeviceSelect(xt, 1, &device));
  require(cudaMallocHost(&memory, 1024));
  const auto count_faults = [&]<class T>(T) {
    return count_wrong_updates(xt, static_cast<T*>(memory));
  };
  std::puts("idle GPU");
  const int when_idle = in_all_types(count_faults);
  std::puts("busy GPU");
  const OtherStreams busy;
  return in_all_types(count_faults) | when_idle;
}
