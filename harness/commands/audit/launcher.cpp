#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "harness/commands/audit/audit.hpp"
#include "harness/commands/audit/preload/exchange.hpp"
#include "harness/model/text/shell.hpp"
#include "harness/platform/installation.hpp"
#include "harness/platform/resources.hpp"
#include "harness/render/progress.hpp"
#include "harness/schedule/worker_process.hpp"
#include "harness/triage/known_bugs.hpp"

namespace cuconform {
namespace {

constexpr std::array passed_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

int or_cannot_start(int result) {
  if (result < 0) throw CannotRun(fmt::format("cannot start the audit: {}", std::strerror(errno)));
  return result;
}

// As another process can open it.
std::string path_of_descriptor(int descriptor) {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

std::string preloaded_library() {
  for (const char* place : {".", "../lib/cuconform"})
    if (const auto file = program_folder() / place / "libcuconform-audit.so"; exists(file)) {
      std::string path = canonical(file);
      // LD_PRELOAD has no way to quote these.
      if (path.find_first_of(" :$") == std::string::npos) return path;
      return path_of_descriptor(or_cannot_start(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
    }
  throw CannotRun("this build lacks libcuconform-audit.so, which is made only for x86-64");
}

// A typing mistake must not show only after a day of training.
void require_a_place_for(const char* option, std::filesystem::path path, bool is_a_folder) {
  const std::string given = path;
  if (exists(path) && is_directory(path) != is_a_folder)
    throw UsageError(
        fmt::format("{} {}: it is {}a folder", option, given, is_a_folder ? "not " : ""));
  path = absolute(path);
  if (!is_a_folder) path = path.parent_path();
  while (is_a_folder && !exists(path)) path = path.parent_path();
  if (access((path / ".").c_str(), W_OK) != 0)
    throw UsageError(fmt::format("{} {}: {}", option, given, std::strerror(errno)));
}

// The kernel chooses its name.
std::pair<int, std::string> new_listener() {
  const int listener = or_cannot_start(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  socklen_t length = sizeof address;
  or_cannot_start(bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address.sun_family));
  or_cannot_start(listen(listener, SOMAXCONN));
  or_cannot_start(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length));
  return {listener, std::string(address.sun_path + 1, length - sizeof address.sun_family - 1)};
}

// Its pages cost nothing until they are used.
int new_shared_memory() {
  const double for_copies = std::min(Resources::of_this_process().memory / 8, 0x1p34);
  const int memory = or_cannot_start(memfd_create("cuconform-audit", MFD_CLOEXEC));
  or_cannot_start(ftruncate(
      memory, static_cast<off_t>(exchange::counter_bytes) + static_cast<off_t>(for_copies)));
  return memory;
}

void execute(const char* file, const std::vector<std::string>& words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  execvp(file, arguments.data());
}

[[noreturn]] void become_auditor(AuditorDescriptors own) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int descriptor : {own.listener, own.shared_memory, own.end_of_the_program})
    fcntl(descriptor, F_SETFD, 0);
  setenv(auditor_variable,
         fmt::format("{} {} {}", own.listener, own.shared_memory, own.end_of_the_program).c_str(),
         1);
  set_variables_for_checks();
  std::vector<std::string> words;
  std::ifstream command_line("/proc/self/cmdline");
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  execute("/proc/self/exe", words);
  _exit(cannot_run);
}

void put_first(const char* variable, const std::string& item) {
  const char* others = std::getenv(variable);
  setenv(variable, (others ? item + ':' + others : item).c_str(), 1);
}

[[noreturn]] void become_program(const std::vector<std::string>& command,
                                 const std::string& library, const std::string& auditor,
                                 const sigset_t& mask) {
  // Whoever kills this command outright means the program.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  put_first("LD_PRELOAD", library);
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
  setenv(exchange::variable, auditor.c_str(), 1);
  execute(command[0].c_str(), command);
  const int error = errno;
  say(fmt::format("cuconform: cannot run {}: {}", shell_word(command[0]), std::strerror(error)));
  _exit(error == ENOENT ? 127 : 126);  // as a shell has it
}

// The terminal's signals have reached the program by themselves.
int wait_and_pass_signals_on(pid_t program, const sigset_t& awaited) {
  int status = 0;
  while (waitpid(program, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&awaited, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code <= 0 &&
        signal.si_pid != program)
      kill(program, signal.si_signo);
  }
  // Those that came as it ended were meant for it.
  for (const timespec now{}; sigtimedwait(&awaited, nullptr, &now) > 0;) {
  }
  return status;
}

int end_as(int status) {
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(WTERMSIG(status), SIG_DFL);
  std::raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}

}  // namespace

int audit_program(const AuditOptions& options) {
  require_a_place_for("--out", options.out, true);
  if (!options.workload.empty()) require_a_place_for("--workload", options.workload, false);
  if (!options.known_bugs.empty()) KnownBugs{bug_folders(options.known_bugs)};
  const std::string library = preloaded_library();
  const auto [listener, name] = new_listener();
  const int memory = new_shared_memory();
  std::array<int, 2> ending{};
  or_cannot_start(pipe2(ending.data(), O_CLOEXEC));

  // The auditor keeps them blocked, so that it still reports on a program that they end.
  sigset_t awaited;
  sigset_t mask;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  for (const int number : passed_signals) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &mask);
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);

  const pid_t auditor = or_cannot_start(fork());
  if (auditor == 0) become_auditor({listener, memory, ending[0]});
  close(listener);
  const std::string address = fmt::format("{} {} {}", name, path_of_descriptor(memory),
                                          options.every_call ? "every" : "sample");
  const pid_t program = or_cannot_start(fork());
  if (program == 0) {
    std::signal(SIGCHLD, on_child);
    become_program(options.command, library, address, mask);
  }

  const int of_the_program = wait_and_pass_signals_on(program, awaited);
  close(ending[1]);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  int of_the_auditor = 0;
  waitpid(auditor, &of_the_auditor, 0);
  if (!WIFEXITED(of_the_auditor))
    say(fmt::format("cuconform: the audit ended early ({}), and has no verdict.",
                    strsignal(WTERMSIG(of_the_auditor))));
  const int verdict = WIFEXITED(of_the_auditor) ? WEXITSTATUS(of_the_auditor) : cannot_run;
  return verdict == new_failure || of_the_program == 0 ? verdict : end_as(of_the_program);
}

}  // namespace cuconform
