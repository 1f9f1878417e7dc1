#include "harness/commands/report/speed_verdict.hpp"

#include <fmt/format.h>

#include <ranges>

#include "harness/render/workload_output.hpp"

namespace cuconform {
namespace {

Cell verdict_on_points(const std::vector<Comparison>& all_comparisons) {
  auto comparisons =
      all_comparisons | std::views::filter([](const Comparison& each) { return !each.workload; });
  std::map<Speed, Index> points;
  Index all = 0;
  double sum_of_logs = 0;
  for (const Comparison& comparison : comparisons)
    for (const auto& [id, change] : comparison.timings) {
      ++points[change.speed];
      ++all;
      sum_of_logs += std::log(change.ratio);
    }
  if (all == 0)
    return {"Speed: no verdict, because nothing was timed in both a run and its baseline.",
            Mark::idle};
  const Index slower = points[Speed::slower];
  if (slower == 0 && std::ranges::any_of(comparisons, &Comparison::timing_is_mostly_unsure))
    return {fmt::format("Speed: no verdict, because the timing is unsure on {} of {}.",
                        points[Speed::unsure], counted(all, "point")),
            Mark::idle};
  return {fmt::format("Speed: {}, because it is slower on {} of {}. It is faster on {}, and the "
                      "geometric mean of the times changes by {:+.1f}%.",
                      slower > 0 ? "no-go" : "go", slower > 0 ? with_commas(slower) : "none",
                      counted(all, "timing point"), with_commas(points[Speed::faster]),
                      100 * std::expm1(sum_of_logs / static_cast<double>(all))),
          slower > 0 ? Mark::bad : Mark::good};
}

Cell verdict_on_workload(const Comparison& comparison, const WorkloadChange& change) {
  const std::string time =
      fmt::format("the time of {} {}", comparison.now.its_workload().name, total_time_text(change));
  if (comparison.is_slower()) return {fmt::format("Speed: no-go, because {}.", time), Mark::bad};
  if (comparison.timing_is_mostly_unsure())
    return {fmt::format("Speed: no verdict, because the timing is unsure. As measured, {}.", time),
            Mark::idle};
  return {fmt::format(
              "Speed: go, because {}{}.", time,
              change.speed == Speed::same ? ", which is within the noise or the tolerance" : ""),
          Mark::good};
}

}  // namespace

// The gravest among the workloads' and that of all other points together.
Cell speed_verdict(const std::vector<Comparison>& comparisons) {
  CellList verdicts;
  bool has_other_points = false;
  for (const Comparison& each : comparisons) {
    if (each.timings.empty()) continue;
    has_other_points |= !each.workload;
    if (each.workload) verdicts.push_back(verdict_on_workload(each, *each.workload));
  }
  if (has_other_points || verdicts.empty()) verdicts.push_back(verdict_on_points(comparisons));
  return std::ranges::min(verdicts, {}, [](const Cell& each) {
    return std::pair(each.mark != Mark::bad, each.mark != Mark::idle);
  });
}

}  // namespace cuconform
