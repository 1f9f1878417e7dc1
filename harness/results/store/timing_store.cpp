// The part of CaseStore that keeps samples.
#include "harness/results/speed_change.hpp"
#include "harness/results/store/case_store.hpp"

namespace cuconform {

std::vector<std::pair<Index, std::string>> CaseStore::points_to_time(Index round) const {
  // CROSS JOIN keeps SQLite from starting with the million cases that are not timed. It
  // does not reach into the view `cases`.
  Statement row = database_.prepare(
      "SELECT position, id FROM timed CROSS JOIN plan USING (position) CROSS JOIN results USING "
      "(position) WHERE verdict = 'pass' AND "
      "position NOT IN (SELECT position FROM samples WHERE round = ?) ORDER BY seconds DESC");
  std::vector<std::pair<Index, std::string>> points;
  for (row.with(round); row.next();) points.emplace_back(row.integer(0), row.text(1));
  return points;
}

void CaseStore::add(Index position, Index round, const Sample& sample) {
  begin();
  const auto& [sm_mhz, memory_mhz, busy, throttled, power_capped] = sample.gpu;
  database_.prepare("INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?)")
      .with(position, round, sample.microseconds, sm_mhz, memory_mhz, static_cast<Index>(busy),
            static_cast<Index>(throttled))
      .next();
  database_.prepare("INSERT OR REPLACE INTO sample_conditions VALUES (?, ?, ?, ?, ?)")
      .run(position, round, static_cast<Index>(power_capped), sample.host.probe_us,
           sample.host.share);
}

void CaseStore::overturn(Index position, const CaseResult& result) {
  begin();
  database_.prepare("DELETE FROM results WHERE position = ?").with(position).next();
  database_.prepare("DELETE FROM samples WHERE position = ?").with(position).next();
  --counts_[Verdict::pass];
  add(position, result);
}

std::vector<Timing> CaseStore::timings() const {
  std::vector<Timing> timings;
  std::vector<double> probes;
  std::vector<double> shares;
  for (Statement row = database_.prepare(
           "SELECT id, microseconds, sm_mhz, memory_mhz, busy, throttled, power_capped, "
           "host_probe_us, host_share FROM samples CROSS JOIN plan USING (position) "
           "LEFT JOIN sample_conditions USING (position, round) "
           "WHERE microseconds IS NOT NULL ORDER BY position, round");
       row.next();) {
    if (timings.empty() || timings.back().id != row.text(0)) {
      timings.push_back({.id = row.text(0), .gpu = {row.integer(2), row.integer(3)}});
      probes.clear();
      shares.clear();
    }
    Timing& timing = timings.back();
    timing.samples_us.push_back(row.real(1));
    GpuState& worst = timing.gpu;
    worst = {std::min(worst.sm_mhz, row.integer(2)), std::min(worst.memory_mhz, row.integer(3)),
             worst.busy || row.integer(4) != 0, worst.throttled || row.integer(5) != 0,
             worst.power_capped || row.integer(6) != 0};
    if (std::isnan(row.real(7))) continue;
    probes.push_back(row.real(7));
    shares.push_back(row.real(8));
    timing.host = {median(probes), median(shares)};
  }
  return timings;
}

std::map<std::string, Verdict> CaseStore::untimed_points() const {
  std::map<std::string, Verdict> points;
  for (Statement row = database_.prepare(
           "SELECT id, verdict FROM timed CROSS JOIN plan USING (position) CROSS JOIN results "
           "USING (position) WHERE verdict != 'pass'");
       row.next();)
    points[row.text(0)] = verdict_named(row.text(1));
  return points;
}

}  // namespace cuconform
