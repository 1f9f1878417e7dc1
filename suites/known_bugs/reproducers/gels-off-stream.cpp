// The mixed-precision gels does some of its work on the default stream, whatever the handle's is.
// If that stream is held up for a moment, X or info can be wrong, with success. One thread will do.
#include <chrono>
#include <map>

#include "standalone.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Faults = std::map<std::string, int>;
cudaStream_t stream = nullptr;

void hold_up_default_stream(int microseconds) {
  static Clock::time_point until;
  until = Clock::now() + std::chrono::microseconds(microseconds);
  const auto wait = [](void*) {
    while (Clock::now() < until) continue;
  };
  require(cudaLaunchHostFunc(nullptr, wait, nullptr));
}

template <class T>
bool is_near(const std::vector<T>& x, const std::vector<T>& right) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    error += std::abs(x[i] - right[i]);
    size += std::abs(right[i]);
  }
  return error <= 1e-2 * size;
}

// One problem, with ever longer delays. It counts only if it is solved twice alike without one.
template <class T, class Query, class Solve>
void find_faults(Query query, Solve solve, int m, int n, int exponent, Faults& faults) {
  const auto input = matrix<T>(m, n, [&](long, long) { return normal_entry<T>(exponent); });
  const Device<T> a(input);
  const Device<T> b(matrix<T>(m, 1, [](long, long) { return normal_entry<T>(); }));
  const Device<T> x(n);
  const Device<int> info(1);
  std::size_t bytes = 0;
  require(query(solver(), m, n, 1, a, m, b, m, x, n, nullptr, &bytes));
  const Device<char> work(2 * bytes);  // since gels can overrun it
  int iter = 0;
  const auto call = [&](int delay) {
    require(cudaMemcpy(a, input.data(), input.size() * sizeof(T), cudaMemcpyHostToDevice));
    require(cudaMemset(work, 0xff, bytes));
    require(cudaDeviceSynchronize());
    if (delay > 0) hold_up_default_stream(delay);
    const int status = solve(solver(), m, n, 1, a, m, b, m, x, n, work, bytes, &iter, info);
    require(cudaDeviceSynchronize());
    return status == 0;
  };

  call(0);
  const auto right = x.get();
  if (!call(0) || info.get()[0] != 0 || !is_near(x.get(), right)) return;
  for (int delay = 40; delay < 1200; delay += delay / 10) {
    if (!call(delay)) continue;
    if (const int reported = info.get()[0])
      ++faults["info " + std::to_string(reported)];
    else if (const auto got = x.get(); !is_near(got, right))
      ++faults[std::string(is_near(got, got) ? "wrong X" : "NaN") +
               (iter < 0 ? " after a fall-back" : " as converged")];
  }
}

template <class T, class Query, class Solve>
bool goes_wrong(const char* name, Query query, Solve solve) {
  using Limits = std::numeric_limits<Real<T>>;
  Faults faults;
  // A tiny matrix falls back at once.
  for (const int exponent : {0, Limits::min_exponent / 2, Limits::min_exponent + Limits::digits})
    for (const auto& [m, n] : {std::pair(4, 1), {20, 9}, {64, 4}, {33, 17}, {9, 2}})
      find_faults<T>(query, solve, m, n, exponent, faults);
  std::printf("%s:", name);
  for (const auto& [fault, count] : faults) std::printf(" [%d %s]", count, fault.c_str());
  std::puts(faults.empty() ? " right" : "");
  return !faults.empty();
}

template <class T>
bool expert_form_goes_wrong(const char* name, cusolverPrecType_t main, cusolverPrecType_t lowest) {
  cusolverDnIRSParams_t params = nullptr;
  cusolverDnIRSInfos_t infos = nullptr;
  require(cusolverDnIRSParamsCreate(&params));
  require(cusolverDnIRSParamsSetSolverPrecisions(params, main, lowest));
  require(cusolverDnIRSParamsSetRefinementSolver(params, CUSOLVER_IRS_REFINE_CLASSICAL));
  require(cusolverDnIRSInfosCreate(&infos));
  return goes_wrong<T>(
      name,
      [=](cusolverDnHandle_t handle, int m, int n, int nrhs, const auto&... rest) {
        std::size_t* bytes = std::get<sizeof...(rest) - 1>(std::tie(rest...));
        return cusolverDnIRSXgels_bufferSize(handle, params, m, n, nrhs, bytes);
      },
      [=](cusolverDnHandle_t handle, const auto&... rest) {
        return cusolverDnIRSXgels(handle, params, infos, rest...);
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
                      expert_form_goes_wrong<float>("IRSX S", CUSOLVER_R_32F, CUSOLVER_R_16F),
                      expert_form_goes_wrong<double>("IRSX D", CUSOLVER_R_64F, CUSOLVER_R_16F),
                      expert_form_goes_wrong<C>("IRSX C", CUSOLVER_C_32F, CUSOLVER_C_16F),
                      expert_form_goes_wrong<Z>("IRSX Z", CUSOLVER_C_64F, CUSOLVER_C_16F)};
  return std::ranges::count(wrong, true) > 0 ? 1 : 0;
}
