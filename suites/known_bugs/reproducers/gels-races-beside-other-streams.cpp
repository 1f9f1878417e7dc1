// The mixed-precision gels does part of its work outside the handle's stream. While other streams
// keep the GPU busy, the same call now and then gives another info, or NaN.
#include <cstring>
#include <map>

#include "other_streams.hpp"

namespace {

using Complex = std::complex<double>;

std::string outcome(int m, int n, cudaStream_t stream, bool default_stream_held) {
  static const auto values =
      matrix<Complex>(64, 64, [](long, long) { return normal_entry<Complex>(); });
  static const Device<Complex> original(values);
  static const Device<Complex> a(values);
  static const Device<Complex> b(values);
  static const Device<Complex> x(64);
  static const Device<int> info(1);
  static const Device<char> work(64 << 20);
  std::size_t bytes = 0;
  require(cusolverDnZYgels_bufferSize(solver(), m, n, 1, a, m, b, m, x, n, nullptr, &bytes));
  require(cudaMemcpyAsync(a, original, values.size() * sizeof(Complex), cudaMemcpyDeviceToDevice,
                          stream));
  require(cudaMemsetAsync(work, 0xFF, bytes, stream));
  require(cudaMemsetAsync(info, 0xFF, sizeof(int), stream));
  require(cudaStreamSynchronize(stream));

  const auto wait = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  if (default_stream_held) require(cudaLaunchHostFunc(nullptr, wait, nullptr));
  int iter = 0;
  const int status =
      cusolverDnZYgels(solver(), m, n, 1, a, m, b, m, x, n, work, bytes, &iter, info);
  require(cudaStreamSynchronize(stream));
  require(cudaStreamSynchronize(nullptr));
  return "status " + std::to_string(status) + ", info " + std::to_string(info.get()[0]) +
         (std::isnan(std::abs(x.get()[0])) ? ", NaN" : ", finite");
}

bool varies(const char* how, int calls, cudaStream_t stream, bool default_stream_held = false) {
  bool any = false;
  for (const auto& [m, n] : {std::pair(33, 1), {34, 15}}) {
    std::map<std::string, int> seen;
    for (int i = 0; i < calls; ++i) ++seen[outcome(m, n, stream, default_stream_held)];
    for (const auto& [what, times] : seen) {
      std::printf("%dx%d, %s: %d times %s\n", m, n, how, times, what.c_str());
      any |= what != "status 0, info 0, finite";
    }
  }
  return any;
}

}  // namespace

int main() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  require(cusolverDnSetStream(solver(), stream));
  varies("idle GPU", 20, stream);
  bool faulty = varies("default stream held up", 10, stream, true);
  const OtherStreams busy;
  faulty |= varies("busy GPU", 30, stream);
  return faulty ? 1 : 0;
}
