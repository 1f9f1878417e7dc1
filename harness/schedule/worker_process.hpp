#pragma once

#include <sys/types.h>

#include <chrono>

#include "harness/schedule/lane_board.hpp"
#include "harness/schedule/protocol.hpp"

namespace cuconform {

// For a process that is about to be started, and that makes checks on many threads.
void set_variables_for_checks();

// The supervisor's hold on a worker. The worker never outlives it, nor the supervisor's process.
class WorkerProcess {
 public:
  explicit WorkerProcess(message::Setup setup);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  void send(const std::vector<Message>& messages) { channel_.send(messages); }
  // What arrives within the time, or before a signal; nothing once the worker is gone.
  std::optional<std::vector<Message>> receive(std::chrono::milliseconds patience);
  // The cases that its lanes are at, or were at when it died.
  std::set<Index> in_flight() const { return board_.in_flight(); }

  // Until one of them has something to receive.
  static void wait_for_any(const std::vector<const WorkerProcess*>& workers,
                           std::chrono::milliseconds patience);

  struct Death {
    std::string cause;  // "SIGSEGV", "exit-status-1"
    bool from_outside;  // by a signal that no fault raises
    std::string last_words;

    // As a case's failure. Both arguments are empty if the worker simply died.
    Failure failure(const std::string& context_error, std::optional<double> timeout_seconds) const;
  };
  // Kills it if it still runs.
  Death end();

 private:
  struct Ends {
    int ours = -1;
    int theirs = -1;
    Ends();
  };
  void read_output();
  // False for a message that is not about kernels.
  bool log_kernels(const Message& message);

  Ends socket_;
  Ends output_;
  Channel channel_{socket_.ours};
  LaneBoard board_;
  std::shared_ptr<KernelLog> kernel_log_;
  pid_t pid_ = 0;
  std::string last_output_;
};

}  // namespace cuconform
