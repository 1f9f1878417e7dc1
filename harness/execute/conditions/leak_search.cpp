#include "harness/execute/conditions/leak_search.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace cuconform {
namespace {

// Free memory falls by pages of 2 MiB, which 4,096 leaks of the smallest allocation fill.
constexpr Index most_calls_for_a_loss = 8192;
constexpr std::chrono::milliseconds time_for_the_first_loss{100};
constexpr std::chrono::milliseconds time_for_a_later_loss{500};
// A cache stops growing, and another process does not take memory only while the calls run.
constexpr int losses_that_prove = 6;

}  // namespace

std::optional<Failure> search_for_a_leak(const GpuContext& gpu, const std::function<bool()>& call) {
  using Clock = std::chrono::steady_clock;
  const auto bytes_left = [&] { return gpu.free_bytes() - gpu.bytes_taken_from_the_pool(); };
  Index calls = 0;
  const auto repeat = [&](Index times) {
    for (const Index end = calls + times; calls < end; ++calls)
      if (!call()) return false;
    return true;
  };

  // Most routines allocate nothing, which one call shows.
  const Index allocations = gpu.allocations_so_far();
  const Index at_first = bytes_left();
  if (!repeat(1)) return std::nullopt;
  if (bytes_left() >= at_first && gpu.allocations_so_far() == allocations + 1) return std::nullopt;

  for (int loss = 0; loss < losses_that_prove; ++loss) {
    const auto start = Clock::now();
    const auto deadline = start + (loss == 0 ? time_for_the_first_loss : time_for_a_later_loss);
    const Index before = bytes_left();
    Index after = before;
    for (Index times = 1; after >= before; times *= 2, after = bytes_left())
      if (times >= most_calls_for_a_loss || Clock::now() > deadline || !repeat(times))
        return std::nullopt;
    std::this_thread::sleep_for(Clock::now() - start);
    if (bytes_left() != after) return std::nullopt;
  }
  return Failure{
      .check = std::string(leak_check),
      .message = fmt::format("{} calls took {} KiB of GPU memory and did not give it back", calls,
                             (at_first - bytes_left()) >> 10)};
}

}  // namespace cuconform
