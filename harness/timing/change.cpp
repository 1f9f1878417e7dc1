#include "harness/timing/change.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform {
namespace {

constexpr double z_for_95_percent = 1.96;
constexpr double clock_change_allowed = 0.05;

std::string_view disturbance(const GpuState& base, const GpuState& now) {
  if (base.busy || now.busy) return "the GPU was busy";
  if (base.throttled || now.throttled) return "the GPU was throttled";
  const auto differ = [](Index a, Index b) {
    return a > 0 && b > 0 &&
           std::abs(static_cast<double>(a) / static_cast<double>(b) - 1) > clock_change_allowed;
  };
  return differ(base.sm_mhz, now.sm_mhz) || differ(base.memory_mhz, now.memory_mhz)
             ? "the clocks differ"
             : "";
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string duration_text(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.3g} µs", microseconds);
  if (microseconds < 999'500) return fmt::format("{:.3g} ms", microseconds / 1e3);
  return fmt::format("{:.2f} s", microseconds / 1e6);
}

std::string rate_text(const Timing& timing, double microseconds) {
  const double rate = (timing.flops > 0 ? timing.flops : timing.bytes) / microseconds / 1e3;
  if (rate == 0) return "";
  return fmt::format("{:.{}f} {}", rate, rate < 10 ? 2 : 0, timing.flops > 0 ? "GFLOP/s" : "GB/s");
}

double Tolerance::factor_at(double time_us) const {
  return 1 + std::max(percent / 100, microseconds / time_us);
}

std::string SpeedChange::text() const {
  return fmt::format("{:+.1f}% ({:+.1f}% to {:+.1f}%)", 100 * (ratio - 1), 100 * (low - 1),
                     100 * (high - 1));
}

// Hodges and Lehmann's estimate: the median of the ratios of all pairs, with the interval that the
// rank-sum test gives it. It assumes no distribution, and one disturbed round does not move it.
SpeedChange change_in_speed(const Timing& base, const Timing& now, Tolerance tolerance) {
  std::vector<double> ratios;
  for (const double before : base.samples_us)
    for (const double after : now.samples_us) ratios.push_back(after / before);
  std::ranges::sort(ratios);
  const auto pairs = static_cast<double>(ratios.size());
  const auto samples = static_cast<double>(base.samples_us.size() + now.samples_us.size());
  const double outside = pairs / 2 - 0.5 - z_for_95_percent * std::sqrt(pairs * (samples + 1) / 12);
  const auto cut = static_cast<std::size_t>(std::max(outside, 0.0));

  SpeedChange change{.base_us = median(base.samples_us),
                     .new_us = median(now.samples_us),
                     .ratio = median(ratios),
                     .low = ratios[cut],
                     .high = ratios[ratios.size() - 1 - cut],
                     .doubt = disturbance(base.gpu, now.gpu)};
  if (std::min(base.samples_us.size(), now.samples_us.size()) < 3) change.doubt = "too few samples";
  if (!change.doubt.empty()) return change;

  const double allowed = tolerance.factor_at(std::min(change.base_us, change.new_us));
  if (change.low > allowed)
    change.speed = Speed::slower;
  else if (change.high < 1 / allowed)
    change.speed = Speed::faster;
  else if (change.low >= 1 / allowed && change.high <= allowed)
    change.speed = Speed::same;
  else
    change.doubt = "the interval reaches past the threshold";
  return change;
}

}  // namespace cuconform
