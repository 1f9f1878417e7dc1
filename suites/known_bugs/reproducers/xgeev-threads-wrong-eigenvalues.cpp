// While other threads solve other problems in all four types, each on its own handle and stream,
// Xgeev gives a permutation matrix the eigenvalue 0, with success. All have modulus 1.
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <numeric>
#include <thread>

#include "standalone.hpp"

namespace {

constexpr std::array types{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
constexpr std::size_t most_bytes = 16L * 140 * 140;
constexpr std::size_t work_bytes = 16 << 20;

struct Problem {
  int n;
  std::vector<char> a;  // its leading dimension is n + 1
  cudaDataType type = CUDA_R_32F;
  cusolverEigMode_t jobvr = CUSOLVER_EIG_MODE_NOVECTOR;
};

template <class T>
std::vector<char> bytes_of(const std::vector<T>& values) {
  std::vector<char> bytes(values.size() * sizeof(T));
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

Problem permutation(const std::vector<int>& rows) {
  const auto n = static_cast<int>(rows.size());
  return {n, bytes_of(matrix<float>(n + 1, n, [&](long i, long j) { return i == rows[j]; }))};
}

Problem suspect() {
  return permutation({69,  117, 116, 7,   41,  101, 10,  31,  123, 87, 18,  97,  20,  122, 46,  77,
                      76,  83,  105, 90,  102, 52,  54,  109, 65,  8,  39,  51,  124, 96,  111, 29,
                      72,  94,  108, 28,  14,  68,  86,  3,   2,   84, 119, 4,   78,  58,  120, 13,
                      118, 47,  99,  100, 45,  33,  34,  98,  88,  55, 56,  103, 63,  22,  67,  62,
                      121, 104, 37,  50,  75,  107, 125, 9,   113, 25, 0,   53,  32,  85,  17,  16,
                      1,   36,  71,  48,  91,  70,  15,  26,  11,  61, 19,  79,  112, 21,  59,  60,
                      106, 30,  57,  24,  27,  66,  6,   38,  12,  44, 35,  40,  114, 74,  73,  89,
                      81,  64,  95,  5,   82,  80,  23,  92,  49,  93, 43,  42,  115, 110});
}

Problem other_problem(std::mt19937& random) {
  const auto entry = [&](long, long) {
    return (static_cast<double>(random() % 2001) - 1000) / 1e3;
  };
  const auto mostly_zero = [&](long i, long j) { return random() % 3 == 0 ? entry(i, j) : 0; };
  const int n = 100 + static_cast<int>(random() % 31);
  const bool permutes = random() % 2 != 0;
  std::vector<int> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  std::shuffle(rows.begin(), rows.end(), random);
  Problem problem =
      permutes ? permutation(rows) : Problem{n, bytes_of(matrix<float>(n + 1, n, entry))};
  problem.type = types.at(random() % 4);
  if (problem.type == CUDA_R_64F) problem.a = bytes_of(matrix<double>(n + 1, n, mostly_zero));
  if (problem.type == CUDA_C_32F) problem.a = bytes_of(matrix<float>(2L * (n + 1), n, mostly_zero));
  if (problem.type == CUDA_C_64F)
    problem.a = bytes_of(matrix<double>(2L * (n + 1), n, mostly_zero));
  if (random() % 2 != 0) problem.jobvr = CUSOLVER_EIG_MODE_VECTOR;
  return problem;
}

class Solver {
 public:
  Solver() {
    require(cusolverDnCreate(&handle_));
    require(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    require(cusolverDnSetStream(handle_, stream_));
    require(cusolverDnCreateParams(&params_));
    require(cudaMallocHost(&pinned_, most_bytes));
  }

  // In single precision: the real parts of the eigenvalues, then the imaginary ones.
  const float* solve(const Problem& problem) {
    const auto& [n, a, type, jobvr] = problem;
    constexpr auto none = CUSOLVER_EIG_MODE_NOVECTOR;
    std::size_t on_device = 0;
    std::size_t on_host = 0;
    require(cusolverDnXgeev_bufferSize(handle_, params_, none, jobvr, n, type, a_, n + 1, type, w_,
                                       type, nullptr, 1, type, vr_, n + 1, type, &on_device,
                                       &on_host));
    require(on_device > work_bytes ? 1 : 0);
    host_work_.assign(on_host, -1);
    std::memcpy(pinned_, a.data(), a.size());
    require(cudaMemcpyAsync(a_, pinned_, a.size(), cudaMemcpyHostToDevice, stream_));
    require(cudaMemsetAsync(work_, 0xff, on_device, stream_));
    require(cudaMemsetAsync(w_, 0xff, 8L * n, stream_));
    require(cudaStreamSynchronize(stream_));
    require(cusolverDnXgeev(handle_, params_, none, jobvr, n, type, a_, n + 1, type, w_, type,
                            nullptr, 1, type, vr_, n + 1, type, work_, on_device, host_work_.data(),
                            on_host, info_));
    require(cudaMemcpyAsync(pinned_, w_, 8L * n, cudaMemcpyDeviceToHost, stream_));
    require(cudaStreamSynchronize(stream_));
    return static_cast<const float*>(pinned_);
  }

 private:
  cusolverDnHandle_t handle_ = nullptr;
  cudaStream_t stream_ = nullptr;
  cusolverDnParams_t params_ = nullptr;
  void* pinned_ = nullptr;
  Device<char> a_{most_bytes};
  Device<char> w_{most_bytes};
  Device<char> vr_{most_bytes};
  Device<char> work_{work_bytes};
  Device<int> info_{1};
  std::vector<char> host_work_;
};

void solve_for_a_while(unsigned seed, std::atomic<int>& tries, std::atomic<int>& wrong) {
  Solver solver;
  std::mt19937 random(seed);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (std::chrono::steady_clock::now() < end) {
    if (random() % 2 == 0) {
      solver.solve(other_problem(random));
      continue;
    }
    const Problem problem = suspect();
    const float* w = solver.solve(problem);
    int right = 0;
    for (int i = 0; i < problem.n; ++i)
      right += std::abs(std::hypot(w[i], w[problem.n + i]) - 1) < 1e-2 ? 1 : 0;
    ++tries;
    wrong += right < problem.n ? 1 : 0;
  }
}

}  // namespace

int main() {
  std::atomic<int> wrong = 0;
  for (const unsigned threads : {16, 1}) {
    std::atomic<int> tries = 0;
    const int before = wrong;
    std::vector<std::jthread> callers(threads);
    for (unsigned i = 0; i < threads; ++i)
      callers[i] = std::jthread([&, i] { solve_for_a_while(i, tries, wrong); });
    callers.clear();
    std::printf("%u threads: %d of %d solves are wrong\n", threads, wrong - before, tries.load());
  }
  return wrong > 0 ? 1 : 0;
}
