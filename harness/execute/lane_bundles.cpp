// The part of Lane that runs several small cases between one upload and one download.
#include <chrono>

#include "harness/execute/lane.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {

bool Lane::is_small_and_plain(const CaseId& id, const Record& record, const Image& image) const {
  return caller_ && Caller::can_bundle(record, image) && id[axis::plant] == Plant::none &&
         !setup_->races.contains({&id.symbol(), Race::threads}) &&
         !setup_->races.contains({&id.symbol(), Race::default_stream}) &&
         std::ranges::none_of(record.operands, &OperandRecord::unread_by_convention);
}

std::vector<Outcome> Lane::run_bundle(std::span<const CaseId> ids, Budget budget) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<Outcome> outcomes;
  try {
    outcomes = execute_bundle(ids, budget);
  } catch (const ContextLost&) {
    throw;
  } catch (const std::exception&) {
    return {};
  }
  const std::chrono::duration<double> all = std::chrono::steady_clock::now() - start;
  for (Outcome& outcome : outcomes)
    outcome.seconds = all.count() / static_cast<double>(outcomes.size());
  if (std::ranges::none_of(outcomes, &Outcome::shows_a_stray_write)) return outcomes;

  // The write may have come from a neighbour, or have harmed one. So the bundle's word stands only
  // if no case fails by itself, which a thread cannot show once a call has failed on it.
  if (outcomes.back().fails(status_check) || outcomes.back().fails("next-call")) return {};
  std::vector<Outcome> one_by_one;
  for (const CaseId& id : ids.first(outcomes.size()))
    if (!one_by_one.emplace_back(run(id, nullptr, budget)).failures.empty()) return one_by_one;
  return outcomes;
}

std::vector<Outcome> Lane::execute_bundle(std::span<const CaseId> ids, Budget budget) {
  if (!caller_) return {};
  Caller& caller = *caller_;
  std::deque<Record> records;
  std::deque<Image> images;
  std::vector<Caller::Bundled> cases;
  cases.reserve(ids.size());
  for (const CaseId& id : ids) {
    const Record& record = records.emplace_back(record_of(id, nullptr));
    require_budget(record, budget, true);
    const Image& image = images.emplace_back(record);
    if (!is_small_and_plain(id, record, image)) return {};
    cases.push_back({record, image});
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(ids.size());
  for (Caller::Result& called : caller.call_bundle(cases, budget.device)) {
    const auto& [record, image, before, after] = cases[outcomes.size()];
    caller.replace_handles_after(called.failures);
    allow_for_this_gpu(record, image, called.failures);
    const Job job{ids[outcomes.size()], budget, nullptr, false};
    outcomes.push_back(judge_on_the_host(record, image, before, after, std::move(called), job));
  }
  return outcomes;
}

}  // namespace cuconform
