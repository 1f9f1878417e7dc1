// The threads that judge copied calls while the program goes on, and the memory that they may use.
#pragma once

#include <condition_variable>

#include "harness/commands/audit/ledger.hpp"
#include "reference/first_fit.hpp"

namespace cuconform {

// It lives until the process ends, since a sample that is still being judged is not waited for.
class Judges {
 public:
  // `shared` is what the program writes to: the counters, and then room for the copies.
  Judges(Ledger& ledger, std::span<std::byte> shared, double bytes_for_checks, int threads);

  bool are_idle();
  // Room for one call's copies. It is given back when the last owner goes.
  using Room = std::shared_ptr<const Index>;

  struct Job {
    Index number;
    MatchedCall call;
    std::optional<MatchedCall> grid;  // which is judged in its place
    CopyPlan plan;
    bool is_a_sample;
    Room room;

    double bytes_for_checks() const;
  };
  // Waits for it. Throws CannotCheck if the call could never be judged in this memory.
  Room make_room(const Job& job);
  void add(Job job);
  // For all but the samples. False if that takes longer.
  bool wait(std::chrono::seconds patience);

 private:
  void work();
  void judge(Job job);
  void note_wrong_grid(const Job& job, Outcome outcome);

  Ledger& ledger_;
  std::span<std::byte> shared_;
  double bytes_for_checks_;
  int threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  FirstFit used_;
  std::deque<Job> waiting_;
  double bytes_in_checks_ = 0;
  int unfinished_ = 0;
  int unfinished_samples_ = 0;
};

}  // namespace cuconform
