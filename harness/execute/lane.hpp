#pragma once

#include <mutex>
#include <set>

#include "harness/execute/budget.hpp"
#include "harness/execute/caller.hpp"
#include "harness/model/cases/case.hpp"

namespace cuconform {

// What the lanes of one worker share.
struct LaneSetup {
  const GpuContext& gpu;
  Gpu model;
  LoadedToolkit& toolkit;
  bool toolkit_predates_gpu;
  std::map<Library, Version> versions;
  std::vector<const Symbol*> symbols;
  std::set<std::pair<const Symbol*, Race>> races;
};

// Whoever holds it is the only one to call this symbol's family.
std::mutex& turn_of_racing_calls(const Symbol& symbol);

// Takes a case from its id to its outcome. A lane has one thread at a time, and reuses its buffers.
class Lane {
 public:
  // The host control.
  Lane() : Lane(nullptr) {}
  // The setup must outlive it.
  explicit Lane(const LaneSetup& setup);

  // Throws only ContextLost.
  Outcome run(const CaseId& id, const StoredInput* stored, Budget budget, Timed timed = Timed::no,
              bool measures_input = false);
  // Whether it was small, quick and plain, so that other seeds of it may go to `run_bundle`.
  bool last_case_suits_a_bundle() const { return suits_a_bundle_; }
  // Runs cases that share one upload, one download and one wait. It gives the outcomes of the first
  // so many, and leaves the others to `run`, on a new thread. Throws only ContextLost.
  std::vector<Outcome> run_bundle(std::span<const CaseId> ids, Budget budget);
  // Which kernels the library would choose. It makes no input, and runs none of them.
  Outcome ask_the_heuristic(const CaseId& id);

 private:
  explicit Lane(const GpuContext* gpu);
  struct Timer {
    Stopwatch stopwatch;
    bool checked;
  };
  struct Job {
    const CaseId& id;
    Budget budget;
    const Timer* timer;
    bool measures_input;
    bool on_a_blocking_stream = false;
    bool keeps_workspaces_apart = false;  // from the operands
  };
  Record record_of(const CaseId& id, const StoredInput* stored);
  Outcome record_and_run(const Job& job, const StoredInput* stored);
  std::optional<Version> version_of(const CaseId& id) const;
  Outcome execute_and_explain(Record& record, const Job& job);
  Outcome execute_conditionally(Record& record, const Job& job, const StoredInput* stored);
  Outcome execute_under_the_condition(Record& record, const Job& job);
  Outcome execute_until_blocked(Record& record, const Job& job);
  Outcome execute_sequence(const Job& job);
  bool fails_on_any_handle(const CaseId& id, Budget budget);
  Outcome run_on_a_new_thread(const CaseId& id, Budget budget);
  bool is_small_and_plain(const CaseId& id, const Record& record, const Image& image) const;
  std::vector<Outcome> execute_bundle(std::span<const CaseId> ids, Budget budget);
  Outcome execute_behind_the_default_stream(Record& record, const Job& job);
  Outcome execute(const Record& record, const Job& job);
  Outcome execute_on_the_device(const Record& record, const Image& image, Index scratch,
                                const Job& job);
  // With `resident`, the operands stay there.
  Caller::Result call(const Record& record, const Image& image, std::byte* before, std::byte* after,
                      const Job& job, DeviceImage* resident = nullptr);
  static Outcome judge_on_the_host(const Record& record, const Image& image, std::byte* before,
                                   std::byte* after, Caller::Result called, const Job& job);
  // Throws if the library's refusal is down to this GPU.
  void allow_for_this_gpu(const Record& record, const Image& image,
                          const std::vector<Failure>& failures) const;

  const LaneSetup* setup_ = nullptr;
  std::optional<Caller> caller_;
  // For routines that are known to work on the default stream too. Its own stream waits for that.
  std::optional<Caller> blocking_caller_;
  std::unique_ptr<Device> device_;
  Buffer before_;
  Buffer after_;
  bool suits_a_bundle_ = false;
  double seconds_of_the_last_call_ = 0;
};

}  // namespace cuconform
