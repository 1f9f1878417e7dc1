#pragma once

#include <deque>
#include <future>

#include "harness/results/store/case_store.hpp"

namespace cuconform {

// Writes a store's verdicts and reads its pending cases on another thread, so that lanes do not
// wait for SQLite or the disk. A StoreError is thrown by a later call than the one that caused it.
// While it exists, nothing else may use the store.
class BackgroundStore {
 public:
  using Pending = std::pair<Index, std::string>;

  explicit BackgroundStore(CaseStore& store) : store_(store), counts_(store.counts()) {}
  BackgroundStore(const BackgroundStore&) = delete;
  BackgroundStore& operator=(const BackgroundStore&) = delete;
  // Leaves every verdict in the store, unless that fails.
  ~BackgroundStore();

  const RunSettings& settings() const { return store_.settings(); }
  // With the verdicts that are still to be written.
  const Counts& counts() const { return counts_; }

  // No case is given twice.
  std::vector<Pending> next_pending(std::size_t most);
  void add(Index position, CaseResult result);
  // Starts on the verdicts so far if the thread is idle. It commits them now and then.
  void keep_up();
  // The store with every verdict in it, for use until the next call.
  CaseStore& caught_up();

 private:
  using Clock = std::chrono::steady_clock;
  using Verdicts = std::vector<std::pair<Index, CaseResult>>;

  void start_batch();
  void finish_batch();
  void take_pending(std::vector<Pending> pending);
  void commit_if_due();

  CaseStore& store_;
  Counts counts_;
  Verdicts unwritten_;
  std::deque<Pending> read_ahead_;
  bool read_all_ = false;
  // Until the batch is finished, these are its thread's.
  Verdicts being_written_;
  Clock::time_point next_commit_;
  std::future<std::vector<Pending>> batch_;
};

}  // namespace cuconform
