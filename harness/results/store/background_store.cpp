#include "harness/results/store/background_store.hpp"

#include <algorithm>

namespace cuconform {
namespace {

constexpr std::size_t verdicts_in_a_batch = 1024;
// Both are enough for the fastest lanes to outlast a commit.
constexpr std::size_t most_unwritten = 8 * verdicts_in_a_batch;
constexpr std::size_t most_read_ahead = 2 * most_unwritten;

}  // namespace

BackgroundStore::~BackgroundStore() {
  try {
    caught_up();
  } catch (...) {  // NOLINT(bugprone-empty-catch): what ended the run is the error to report
  }
}

std::vector<BackgroundStore::Pending> BackgroundStore::next_pending(std::size_t most) {
  if (!read_all_ && read_ahead_.size() < most) finish_batch();
  if (!read_all_ && read_ahead_.size() < most) take_pending(store_.next_pending(most));
  const auto end = read_ahead_.begin() + static_cast<Index>(std::min(most, read_ahead_.size()));
  std::vector<Pending> pending(std::move_iterator(read_ahead_.begin()), std::move_iterator{end});
  read_ahead_.erase(read_ahead_.begin(), end);
  return pending;
}

void BackgroundStore::take_pending(std::vector<Pending> pending) {
  read_all_ = pending.empty();
  std::ranges::move(pending, std::back_inserter(read_ahead_));
}

void BackgroundStore::add(Index position, CaseResult result) {
  ++counts_[result.verdict];
  unwritten_.emplace_back(position, std::move(result));
  if (unwritten_.size() >= most_unwritten)
    start_batch();
  else if (unwritten_.size() % verdicts_in_a_batch == 0)
    keep_up();
}

void BackgroundStore::keep_up() {
  if (!batch_.valid() || batch_.wait_for(Clock::duration::zero()) == std::future_status::ready)
    start_batch();
}

CaseStore& BackgroundStore::caught_up() {
  finish_batch();
  for (const auto& [position, result] : std::exchange(unwritten_, {})) store_.add(position, result);
  return store_;
}

void BackgroundStore::start_batch() {
  finish_batch();
  being_written_.swap(unwritten_);
  unwritten_.clear();
  // At least one, so that an empty answer means the end of the plan.
  const std::size_t to_read = most_read_ahead - std::min(read_ahead_.size(), most_read_ahead - 1);
  batch_ = std::async(std::launch::async, [this, to_read] {
    for (const auto& [position, result] : being_written_) store_.add(position, result);
    commit_if_due();
    return store_.next_pending(to_read);
  });
}

void BackgroundStore::finish_batch() {
  if (batch_.valid()) take_pending(batch_.get());
}

void BackgroundStore::commit_if_due() {
  using namespace std::chrono_literals;
  const auto start = Clock::now();
  if (start < next_commit_) return;
  store_.commit();
  // A slow disk gets a twentieth of the time, and a kill costs about two seconds' work at most.
  next_commit_ = start + std::clamp<Clock::duration>(20 * (Clock::now() - start), 150ms, 2s);
}

}  // namespace cuconform
