// The mixed-precision gels does some of its work on the default stream, whatever the handle's is.
// If that stream is held up for a moment, X or info can be wrong, with success. One thread will do.
#include <chrono>
#include <map>

#include "standalone.hpp"

namespace {

using Clock = std::chrono::steady_clock;
constexpr int m = 20;
constexpr int n = 9;
cudaStream_t stream = nullptr;

void hold_up_default_stream(Clock::duration how_long) {
  static Clock::time_point until;
  until = Clock::now() + how_long;
  const auto wait = [](void*) {
    while (Clock::now() < until) continue;
  };
  require(cudaLaunchHostFunc(nullptr, wait, nullptr));
}

template <class T, class Query, class Solve>
class Problem {
 public:
  // A tiny A falls back at once. Only a B in the range of A lets the refinement converge.
  Problem(Query query, Solve solve, bool tiny, bool solvable)
      : solve_(solve),
        input_(matrix<T>(m, n, [&](long, long) { return normal_entry<T>(tiny ? tiniest : 0); })),
        b_(matrix<T>(m, 1, [&](long i, long) { return solvable ? input_[i] : normal_entry<T>(); })),
        bytes_(workspace_bytes(query)) {}

  // Tallies how the solve goes wrong when the default stream is held up for part of it.
  void try_once(double share, std::map<std::string, int>& faults) {
    if (right_.empty()) {
      call();
      right_ = x_.get();
      usual_ = call();
    }
    call(std::chrono::duration_cast<Clock::duration>(share * usual_));
    const auto x = x_.get();
    double error = 0;
    double size = 0;
    for (int i = 0; i < n; ++i) {
      error += std::abs(x[i] - right_[i]);
      size += std::abs(right_[i]);
    }
    if (status_ != 0)
      ++faults["status " + std::to_string(status_)];
    else if (const int info = info_.get()[0])
      ++faults["info " + std::to_string(info)];
    else if (!(error <= 1e-2 * size))
      ++faults[std::string(std::isnan(error) ? "NaN" : "wrong X") +
               (iter_ < 0 ? " after a fall-back" : " as converged")];
  }

 private:
  static constexpr int tiniest = std::numeric_limits<Real<T>>::min_exponent / 2;

  std::size_t workspace_bytes(Query query) {
    std::size_t bytes = 0;
    require(query(solver(), m, n, 1, a_, m, b_, m, x_, n, nullptr, &bytes));
    return bytes;
  }

  Clock::duration call(Clock::duration held_up = {}) {
    require(cudaMemcpy(a_, input_.data(), input_.size() * sizeof(T), cudaMemcpyHostToDevice));
    require(cudaMemset(work_, 0xff, bytes_));
    require(cudaDeviceSynchronize());
    const auto start = Clock::now();
    if (held_up.count() > 0) hold_up_default_stream(held_up);
    status_ = solve_(solver(), m, n, 1, a_, m, b_, m, x_, n, work_, bytes_, &iter_, info_);
    require(cudaDeviceSynchronize());
    return Clock::now() - start;
  }

  Solve solve_;
  std::vector<T> input_;
  Device<T> a_{m * n};
  Device<T> b_;
  Device<T> x_{n};
  Device<int> info_{1};
  std::size_t bytes_;
  Device<char> work_{bytes_};
  int status_ = 0;
  int iter_ = 0;
  std::vector<T> right_;
  Clock::duration usual_{};
};

template <class T, class Query, class Solve>
bool goes_wrong(const char* name, Query query, Solve solve) {
  Problem<T, Query, Solve> tiny(query, solve, true, false);
  Problem<T, Query, Solve> solvable(query, solve, false, true);
  Problem<T, Query, Solve> any(query, solve, false, false);
  std::printf("%s", name);
  std::map<std::string, int> faults;
  for (const bool held_up : {false, true}) {
    faults.clear();
    const int rounds = held_up ? 50 : 2;
    for (int i = 1; i <= rounds; ++i) {
      const double share = held_up ? 1.0 * i / rounds : 0;
      for (int again = 0; again < 10; ++again) tiny.try_once(share - again * share / 100, faults);
      for (int again = 0; again < 2; ++again) solvable.try_once(share, faults);
      any.try_once(share / 8, faults);
    }
    std::printf("; default stream %s, %d calls:", held_up ? "held up" : "idle", 13 * rounds);
    for (const auto& [fault, count] : faults) std::printf(" [%d %s]", count, fault.c_str());
    if (faults.empty()) std::printf(" right");
  }
  std::puts("");
  return !faults.empty();
}

bool expert_form_goes_wrong() {
  cusolverDnIRSParams_t params = nullptr;
  cusolverDnIRSInfos_t infos = nullptr;
  require(cusolverDnIRSParamsCreate(&params));
  require(cusolverDnIRSParamsSetSolverPrecisions(params, CUSOLVER_R_64F, CUSOLVER_R_16F));
  require(cusolverDnIRSParamsSetRefinementSolver(params, CUSOLVER_IRS_REFINE_CLASSICAL));
  require(cusolverDnIRSInfosCreate(&infos));
  return goes_wrong<double>(
      "IRSX",
      [=](cusolverDnHandle_t handle, const auto&... all) {
        std::size_t* bytes = std::get<sizeof...(all) - 1>(std::tie(all...));
        return cusolverDnIRSXgels_bufferSize(handle, params, m, n, 1, bytes);
      },
      [=](cusolverDnHandle_t handle, const auto&... all) {
        return cusolverDnIRSXgels(handle, params, infos, all...);
      });
}

}  // namespace

#define GELS(T, pair) \
  goes_wrong<T>(#pair, cusolverDn##pair##gels_bufferSize, cusolverDn##pair##gels)

int main() {
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  require(cusolverDnSetStream(solver(), stream));
  using C = std::complex<float>;
  using Z = std::complex<double>;
  const auto wrong = {GELS(float, SS),
                      GELS(float, SH),
                      GELS(float, SB),
                      GELS(float, SX),
                      GELS(double, DD),
                      GELS(double, DS),
                      GELS(double, DH),
                      GELS(double, DB),
                      GELS(double, DX),
                      GELS(C, CC),
                      GELS(C, CK),
                      GELS(C, CE),
                      GELS(C, CY),
                      GELS(Z, ZZ),
                      GELS(Z, ZC),
                      GELS(Z, ZK),
                      GELS(Z, ZE),
                      GELS(Z, ZY),
                      expert_form_goes_wrong()};
  return std::ranges::count(wrong, true) > 0 ? 1 : 0;
}
