// The mixed-precision gesv writes its pivots without regard to the handle's stream. They can come
// late, which shows if the default stream is held up. After a fall-back they can be wrong for good.
#include <chrono>
#include <thread>

#include "standalone.hpp"

namespace {

constexpr int n = 6;

int last_pivot(const int* pivots, cudaStream_t stream) {
  int pivot = 0;
  require(cudaMemcpyAsync(&pivot, pivots + n - 1, sizeof pivot, cudaMemcpyDeviceToHost, stream));
  require(cudaStreamSynchronize(stream));
  return pivot;
}

bool pivots_are_late(cudaStream_t stream, bool default_stream_busy) {
  const Device<double> a(matrix<double>(n, n, [](long, long) { return standard_normal(); }));
  const Device<double> b(std::vector<double>(n, 1));
  const Device<double> x(n);
  const Device<int> pivots(n);
  const Device<int> info(1);
  std::size_t bytes = 0;
  require(cusolverDnDSgesv_bufferSize(solver(), n, 1, a, n, pivots, b, n, x, n, nullptr, &bytes));
  const Device<char> work(bytes);
  require(cudaDeviceSynchronize());

  const auto wait = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); };
  if (default_stream_busy) require(cudaLaunchHostFunc(nullptr, wait, nullptr));
  int iter = 0;
  require(cusolverDnDSgesv(solver(), n, 1, a, n, pivots, b, n, x, n, work, bytes, &iter, info));
  const int after_stream = last_pivot(pivots, stream);
  require(cudaDeviceSynchronize());
  std::printf("default stream %s: the last pivot is %d after the stream, %d after the device\n",
              default_stream_busy ? "busy" : "idle", after_stream, last_pivot(pivots, stream));
  return after_stream != n;
}

// Two columns are nearly equal, so the refinement gives up.
std::vector<int> pivots_after_fallback(cudaStream_t stream, int order) {
  const auto chaotic = [order](long i, long j) {
    return std::sin(static_cast<double>((i + 1) * (i + order) * (j + 1)));
  };
  const Device<double> a(matrix<double>(order, order, [&](long i, long j) {
    return j == order / 2 ? chaotic(i, 0) + 1e-9 * chaotic(i, j) : chaotic(i, j);
  }));
  const Device<double> b(std::vector<double>(2L * order, 1));
  const Device<double> x(2L * order);
  const Device<int> pivots(order);
  const Device<int> info(1);
  require(cusolverDnSetStream(solver(), stream));
  std::size_t bytes = 0;
  require(cusolverDnDBgesv_bufferSize(solver(), order, 2, a, order, pivots, b, order, x, order,
                                      nullptr, &bytes));
  const Device<char> work(bytes);
  require(cudaDeviceSynchronize());
  int iter = 0;
  require(cusolverDnDBgesv(solver(), order, 2, a, order, pivots, b, order, x, order, work, bytes,
                           &iter, info));
  require(cudaDeviceSynchronize());
  return pivots.get();
}

bool pivots_depend_on_stream(cudaStream_t stream, int order) {
  const auto right = pivots_after_fallback(nullptr, order);
  const bool repeat = pivots_after_fallback(nullptr, order) == right;
  const bool differ = pivots_after_fallback(stream, order) != right;
  std::printf("fall-back at n=%d: the default stream's pivots %s, and a non-blocking one's %s\n",
              order, repeat ? "repeat" : "vary", differ ? "differ" : "agree");
  return repeat && differ;
}

}  // namespace

int main() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  require(cusolverDnSetStream(solver(), stream));
  pivots_are_late(stream, false);
  bool faulty = pivots_are_late(stream, true);
  for (const int order : {64, 512, 2049}) faulty |= pivots_depend_on_stream(stream, order);
  return faulty ? 1 : 0;
}
