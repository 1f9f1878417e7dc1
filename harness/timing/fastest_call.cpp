#include "harness/timing/fastest_call.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace cuconform {
namespace {

// With the restoring of inputs, for one point in one round.
constexpr double seconds_for_calls = 0.006;
constexpr double most_calls = 30;

class FastestRepetition : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      if (run.run_type == Run::RT_Iteration) seconds = std::min(seconds, run.real_accumulated_time);
  }

  double seconds = HUGE_VAL;
};

}  // namespace

double fastest_call(const TimedCall& call) {
  // The first call loads the kernels, so only the second tells how many there is time for.
  if (std::isnan(call())) return NAN;
  const auto start = std::chrono::steady_clock::now();
  if (std::isnan(call())) return NAN;
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  bool failed = false;
  std::exception_ptr thrown;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        const double seconds = failed ? NAN : call();
        failed = std::isnan(seconds);
        state.SetIterationTime(failed ? 0 : seconds);
      } catch (...) {
        thrown = std::current_exception();
        failed = true;
      }
    }
  };
  benchmark::RegisterBenchmark("call", body)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(
          static_cast<int>(std::clamp(seconds_for_calls / took.count(), 2.0, most_calls)));
  FastestRepetition fastest;
  benchmark::RunSpecifiedBenchmarks(&fastest, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (thrown) std::rethrow_exception(thrown);
  return failed ? NAN : fastest.seconds;
}

}  // namespace cuconform
