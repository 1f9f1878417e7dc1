#include "harness/schedule/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "harness/model/errors.hpp"
#include "harness/model/text/names.hpp"
#include "harness/results/store/kernel_log.hpp"
#include "harness/schedule/worker.hpp"
#include "reference/lapack.hpp"

namespace cuconform {
namespace {

constexpr std::size_t output_kept = 300;

[[noreturn]] void cannot_start() {
  throw CannotRun(fmt::format("cannot start a worker: {}", std::strerror(errno)));
}

std::string signal_name(int number) {
  static const std::map<int, std::string> names{
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},  {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"}};
  return names.contains(number) ? names.at(number) : fmt::format("signal-{}", number);
}

[[noreturn]] void become_worker(pid_t supervisor, int socket, int output, int board) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(cannot_run);
  // Ctrl-C is for the supervisor, which then ends the worker in good order.
  setpgid(0, 0);
  // Crashes are routine here, and a core of a CUDA process is gigabytes.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  for (const auto& [descriptor, number] :
       {std::pair(socket, worker_socket), {board, worker_board}}) {
    dup2(descriptor, number);
    fcntl(number, F_SETFD, 0);
  }
  set_variables_for_checks();
  execl("/proc/self/exe", "cuconform", worker_command, nullptr);
  _exit(cannot_run);
}

}  // namespace

void set_variables_for_checks() {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  // A case frees hundreds of small blocks, and by default a thread keeps only seven of each size.
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=512", 0);
  // The worker takes it out again, since a run records only the user's variables.
  if (const char* kernels = lapack::better_kernels(); kernels && !std::getenv(kernels_variable)) {
    setenv(kernels_variable, kernels, 1);
    setenv(kernels_were_chosen, "1", 1);
  }
}

WorkerProcess::Ends::Ends() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start();
  ours = ends[0];
  theirs = ends[1];
}

WorkerProcess::WorkerProcess(message::Setup setup) : kernel_log_(setup.kernel_log) {
  const pid_t supervisor = getpid();
  pid_ = fork();
  if (pid_ < 0) cannot_start();
  if (pid_ == 0) become_worker(supervisor, socket_.theirs, output_.theirs, board_.descriptor());
  close(socket_.theirs);
  close(output_.theirs);
  setup.reports_kernels = kernel_log_ != nullptr;
  send({std::move(setup)});
}

WorkerProcess::~WorkerProcess() {
  if (pid_ != 0) end();
  close(socket_.ours);
  close(output_.ours);
}

void WorkerProcess::read_output() {
  std::array<char, 65536> chunk;
  const ssize_t count = recv(output_.ours, chunk.data(), chunk.size(), MSG_DONTWAIT);
  last_output_.append(chunk.data(), std::max<ssize_t>(count, 0));
  last_output_.erase(0, last_output_.size() - std::min(last_output_.size(), output_kept));
}

std::optional<std::vector<Message>> WorkerProcess::receive(std::chrono::milliseconds patience) {
  std::array<pollfd, 2> watched{{{socket_.ours, POLLIN, 0}, {output_.ours, POLLIN, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
  if (watched[1].revents != 0) read_output();
  if (watched[0].revents == 0) return std::vector<Message>();
  auto messages = channel_.receive();
  if (messages) std::erase_if(*messages, [this](const Message& each) { return log_kernels(each); });
  return messages;
}

bool WorkerProcess::log_kernels(const Message& message) {
  if (const auto* launched = std::get_if<message::Launched>(&message))
    kernel_log_->add({launched->kernel, launched->owner}, launched->position);
  else if (const auto* unseen = std::get_if<message::KernelsUnseen>(&message))
    kernel_log_->add_gap(unseen->reason);
  else
    return false;
  return true;
}

void WorkerProcess::wait_for_any(const std::vector<const WorkerProcess*>& workers,
                                 std::chrono::milliseconds patience) {
  std::vector<pollfd> watched;
  for (const WorkerProcess* worker : workers)
    watched.insert(watched.end(),
                   {{worker->socket_.ours, POLLIN, 0}, {worker->output_.ours, POLLIN, 0}});
  poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
}

Failure WorkerProcess::Death::failure(const std::string& context_error,
                                      std::optional<double> timeout_seconds) const {
  Failure failure{std::string(crash_check), {cause}};
  failure.message = "the worker died";
  if (timeout_seconds)
    failure = {.check = std::string(timeout_check),
               .message = fmt::format("no answer in {:g} s", *timeout_seconds)};
  else if (!context_error.empty())
    failure = {.check = failure.check,
               .symptoms = {context_error},
               .message = "the GPU context was ruined"};
  if (!last_words.empty()) failure.message += "; it last printed: " + last_words;
  return failure;
}

WorkerProcess::Death WorkerProcess::end() {
  // A process that is already dying keeps its own status.
  kill(pid_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = 0;
  read_output();
  std::ranges::replace_if(
      last_output_, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, ' ');
  const std::string last_words(trimmed(last_output_));

  if (!WIFSIGNALED(status))
    return {fmt::format("exit-status-{}", WEXITSTATUS(status)), false, last_words};
  const int number = WTERMSIG(status);
  return {signal_name(number),
          number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP,
          last_words};
}

}  // namespace cuconform
