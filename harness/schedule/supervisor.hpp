#pragma once

#include <deque>
#include <unordered_map>

#include "harness/render/progress.hpp"
#include "harness/results/store/background_store.hpp"
#include "harness/schedule/startup.hpp"
#include "harness/schedule/steering.hpp"
#include "harness/triage/hazards.hpp"
#include "harness/triage/shares.hpp"

namespace cuconform {

// Hands a store's pending cases to a worker on each GPU, stores the verdicts, and replaces a worker
// that dies. It never touches CUDA itself.
class Supervisor {
 public:
  // Starts the first worker, and waits until it is ready. Throws CannotRun.
  Supervisor(message::Setup setup, const KnownBugs& known);

  // Puts the other visible GPUs of the first one's model to work too, if there are cases for them.
  // `jobs` is the lanes for each, or 0 for as many as the job's resources allow.
  void use_every_gpu(Index cases, int jobs);

  const Environment& environment() const { return first_.environment; }
  // The PCI addresses of the GPUs in use.
  std::vector<std::string> gpus() const;
  // Until no case is pending. Throws CannotRun, with every verdict so far in the store.
  // With `steering`, it goes on with the cases that it proposes. It stops taking them after a
  // death, or once many wait to run alone, so that the steering learns of those before it goes
  // further.
  void run(CaseStore& store, double timeout_seconds, Progress& progress,
           Steering* steering = nullptr);
  const message::Setup& setup() const { return gpu_workers_.front().setup; }
  // The first GPU's worker, which is replaced when it is next needed.
  std::unique_ptr<WorkerProcess> give_up_worker() { return std::move(gpu_workers_.front().worker); }
  // The first GPU's worker, with all that its cases left in it; null if it died. The others end.
  std::unique_ptr<WorkerProcess> release_worker();

 private:
  using Clock = std::chrono::steady_clock;
  struct Task {
    // Thousands are under way, so it keeps only those parts of its id that a pass needs.
    CaseId id() const { return CaseId::parse(text); }

    Index position;
    std::string text;  // of the id
    const Symbol* symbol;
    double size;
    bool measures_input;
    bool alone = false;
    bool postponed = false;
    int kills = 0;                           // from outside, while it ran
    std::shared_ptr<Outcome> beside_others;  // what it gave before it was run alone
    std::optional<Clock::time_point> started;
    int gpu = 0;
  };

  // A GPU, and the cases that its worker has.
  struct GpuWorker {
    message::Setup setup;
    std::unique_ptr<WorkerProcess> worker;
    std::unordered_map<Index, Task> assigned;
    std::string context_error;
    int idle_deaths = 0;
    std::size_t finished = 0;  // since the last look
    std::size_t window = 0;    // how many it may have beyond the least
  };

  void run_on_lanes(BackgroundStore& store, double timeout_seconds, Progress& progress);
  void run_deadly_cases(BackgroundStore& store, double timeout_seconds, Progress& progress);
  Activity activity() const;
  // False once no GPU has anything to do.
  bool hand_out_and_wait(BackgroundStore& store);
  void hand_out(BackgroundStore& store, GpuWorker& gpu_worker);
  bool skip_if_given_up(BackgroundStore& store, const Task& task);
  // Until some case waits for a lane, none is pending, or enough are set aside.
  void take_pending(BackgroundStore& store, std::size_t most);
  std::vector<BackgroundStore::Pending> take_proposed(BackgroundStore& store, std::size_t most);
  std::size_t set_aside() const {
    return postponed_.size() + waiting_alone_.size() + known_to_kill_.size();
  }
  // False once the worker is gone.
  bool take_messages(BackgroundStore& store, GpuWorker& gpu_worker);
  void end_if_overdue(BackgroundStore& store, GpuWorker& gpu_worker, double timeout_seconds,
                      Clock::duration stopped);
  void finish(BackgroundStore& store, GpuWorker& gpu_worker, Index position, Outcome&& outcome);
  void requeue(Task task, bool alone);
  // False if the case has been killed too often, and has its verdict.
  bool may_try_again(BackgroundStore& store, Task& task, const std::string& signal);
  void settle(BackgroundStore& store, const Task& task, const Outcome& outcome);
  void keep(BackgroundStore& store, const Task& task, CaseResult&& result);
  void recover(BackgroundStore& store, GpuWorker& gpu_worker,
               std::optional<double> timeout_seconds);
  // For a message, where several share the work: "GPU 2: ".
  std::string on_gpu(int gpu) const;

  const KnownBugs& known_;
  std::deque<GpuWorker> gpu_workers_;
  StartedWorker first_;
  Hazards hazards_;
  std::optional<ShareLimits> shares_;  // of the run under way
  Steering* steering_ = nullptr;       // of the run under way
  bool takes_proposals_ = false;
  std::size_t planned_ = 0;
  CaseTimes case_times_;
  std::deque<Task> waiting_;
  // Emptying the lanes for each of these would leave them idle for much of a run.
  std::deque<Task> postponed_;
  std::deque<Task> waiting_alone_;
  std::deque<Task> known_to_kill_;
  bool enough_set_aside_ = false;
};

}  // namespace cuconform
