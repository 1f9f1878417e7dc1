#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>

#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "harness/commands/audit/audit.hpp"
#include "harness/commands/audit/audit_runs.hpp"
#include "harness/commands/audit/summary.hpp"
#include "harness/commands/audit/visit.hpp"
#include "harness/platform/installation.hpp"
#include "harness/platform/resources.hpp"
#include "harness/render/progress.hpp"
#include "harness/results/store/run_folder.hpp"
#include "harness/results/workload.hpp"

namespace cuconform {
namespace {

std::span<std::byte> map_shared_memory(int descriptor) {
  const auto size = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
  void* const block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (block == MAP_FAILED) throw CannotRun(std::strerror(errno));
  close(descriptor);
  return {static_cast<std::byte*>(block), size};
}

void attend_until_the_program_ends(AuditorDescriptors own, Ledger& ledger, Judges& judges) {
  std::array<pollfd, 2> watched{{{own.listener, POLLIN, 0}, {own.end_of_the_program, POLLIN, 0}}};
  static std::atomic<int> visits = 0;
  while (poll(watched.data(), watched.size(), -1) < 0 || watched[1].revents == 0)
    if (const int socket = accept4(own.listener, nullptr, nullptr, SOCK_CLOEXEC); socket >= 0) {
      ++visits;
      std::thread([socket, &ledger, &judges] {
        attend_to_a_call(socket, ledger, judges);
        --visits;
      }).detach();
    }
  close(own.listener);
  // A child that outlives the program may stay in a call for good.
  for (int tries = 0; visits > 0 && tries < 100; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

void record_workload(const std::string& file, const std::vector<DistinctCall>& calls) {
  std::vector<WorkloadCall> with_an_id;
  Index left_out = 0;
  for (const DistinctCall& call : calls)
    if (call.id)
      with_an_id.push_back({*call.id, call.calls()});
    else
      left_out += call.calls();
  if (with_an_id.empty()) return;
  write_workload(file, with_an_id, left_out);
  say(fmt::format("The workload is in {}. It holds none of the program's data.", file));
}

ExitStatus conclude_audit(const AuditOptions& options, const Ledger::Closed& closed,
                          const KnownBugs& known, const std::string& started) {
  const AuditResults results = store_audit(closed, options, known, started);
  say(audit_summary(closed.calls, results, known));
  ExitStatus status = audit_status(closed.calls, results);
  try {
    if (!options.workload.empty()) record_workload(options.workload, closed.calls);
  } catch (const CannotRun& error) {
    say(fmt::format("cuconform: {}", error.what()));
    if (status == nothing_new) status = cannot_run;
  }
  return status;
}

}  // namespace

void serve_as_auditor(const AuditOptions& options, AuditorDescriptors descriptors) {
  // If memory runs out, the program is the one to keep.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  std::signal(SIGPIPE, SIG_IGN);
  // Threads still refer to these when the process ends.
  static Ledger ledger;
  try {
    const std::string started = utc_now();
    const Resources resources = Resources::of_this_process();
    const auto shared = map_shared_memory(descriptors.shared_memory);
    static Judges judges(
        ledger, shared, resources.memory * 3 / 8,
        options.every_call ? resources.processors : (resources.processors + 1) / 2);
    auto known = std::async([&] { return KnownBugs(bug_folders(options.known_bugs)); });
    attend_until_the_program_ends(descriptors, ledger, judges);
    if (!judges.wait(std::chrono::seconds(5))) {
      say("cuconform: the program has ended, and its last calls are still being checked.");
      while (!judges.wait(std::chrono::hours(1))) {
      }
    }
    const auto closed = ledger.close(reinterpret_cast<exchange::Counter*>(shared.data()));
    _exit(conclude_audit(options, closed, known.get(), started));
  } catch (const std::exception& error) {
    say(fmt::format("cuconform: the audit has no verdict: {}", error.what()));
    _exit(cannot_run);
  }
}

}  // namespace cuconform
