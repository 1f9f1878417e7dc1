#include "harness/commands/audit/judges.hpp"

#include <sys/resource.h>

#include <thread>

#include "harness/execute/budget.hpp"

namespace cuconform {

double Judges::Job::bytes_for_checks() const {
  return bytes_for_host_checks(grid ? grid->record : call.record);
}

Judges::Judges(Ledger& ledger, std::span<std::byte> shared, double bytes_for_checks, int threads)
    : ledger_(ledger), shared_(shared), bytes_for_checks_(bytes_for_checks), threads_(threads) {
  used_.take(0, exchange::counter_bytes);
  for (int i = 0; i < threads; ++i) std::thread([this] { work(); }).detach();
}

bool Judges::are_idle() {
  const std::scoped_lock lock(mutex_);
  return unfinished_ < (threads_ + 3) / 4;
}

Judges::Room Judges::make_room(const Job& job) {
  const Index bytes = FirstFit::aligned(job.plan.bytes());
  if (bytes > std::ssize(shared_) - Index{exchange::counter_bytes} ||
      job.bytes_for_checks() > bytes_for_checks_)
    throw CannotCheck("checking them would take too much of the host's memory");
  // The queue is short as well, so that little is left to do when the program ends.
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return used_.room_for(bytes) + bytes <= std::ssize(shared_) &&
           std::ssize(waiting_) < Index{16} * threads_;
  });
  const Index offset = used_.room_for(bytes);
  used_.take(offset, bytes);
  return {new Index(offset), [this](const Index* taken) {
            const std::scoped_lock held(mutex_);
            used_.release(*taken);
            changed_.notify_all();
            delete taken;
          }};
}

void Judges::add(Job job) {
  const std::scoped_lock lock(mutex_);
  ++unfinished_;
  unfinished_samples_ += job.is_a_sample ? 1 : 0;
  waiting_.push_back(std::move(job));
  changed_.notify_all();
}

bool Judges::wait(std::chrono::seconds patience) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience, [&] { return unfinished_ == unfinished_samples_; });
}

void Judges::work() {
  // On Linux this is for the thread alone. The program's own threads come first.
  setpriority(PRIO_PROCESS, 0, 19);
  for (std::unique_lock lock(mutex_);;) {
    auto next = waiting_.end();
    changed_.wait(lock, [&] {
      next = std::ranges::find_if(waiting_, [&](const Job& job) {
        return bytes_in_checks_ + job.bytes_for_checks() <= bytes_for_checks_;
      });
      return next != waiting_.end();
    });
    Job job = std::move(*next);
    waiting_.erase(next);
    const double bytes = job.bytes_for_checks();
    const bool is_a_sample = job.is_a_sample;
    bytes_in_checks_ += bytes;
    lock.unlock();
    judge(std::move(job));
    lock.lock();
    bytes_in_checks_ -= bytes;
    --unfinished_;
    unfinished_samples_ -= is_a_sample ? 1 : 0;
    changed_.notify_all();
  }
}

// The whole call is read only now, for its inputs and for the true place of the wrong entry.
void Judges::note_wrong_grid(const Job& job, Outcome outcome) {
  for (Failure& failure : outcome.failures) failure.message += ", in a grid of the entries";
  StoredInput input;
  if (ledger_.makes_room_for_inputs(job.number, job.call.record)) {
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    CopiedCall whole(job.call, job.plan, shared_.data() + *job.room);
    input = whole.inputs();
    if (bytes_for_host_checks(job.call.record) <= bytes_for_checks_ / 2)
      if (Judgement again = whole.judge(); again.kind == Judgement::Kind::wrong)
        outcome = std::move(again.outcome);
  }
  ledger_.add(job.number, {job.call.id, std::move(outcome)}, std::move(input));
}

void Judges::judge(Job job) try {
  CopiedCall call(job.grid.value_or(job.call), job.plan, shared_.data() + *job.room);
  if (!job.grid) job.room.reset();
  Judgement judgement = call.judge();
  judgement.of_a_grid = job.grid.has_value();
  if (judgement.kind != Judgement::Kind::wrong)
    ledger_.add(job.number, std::move(judgement));
  else if (job.grid)
    note_wrong_grid(job, std::move(judgement.outcome));
  else
    ledger_.add(
        job.number, {job.call.id, std::move(judgement.outcome)},
        ledger_.makes_room_for_inputs(job.number, job.call.record) ? call.inputs() : StoredInput());
} catch (const std::exception& error) {
  ledger_.add(job.number, {Judgement::Kind::not_checked,
                           std::string("their check could not be made: ") + error.what()});
}

}  // namespace cuconform
