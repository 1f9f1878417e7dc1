#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace cuconform::test {

// Changes to this process's environment; std::nullopt unsets a variable.
using Environment = std::map<std::string, std::optional<std::string>>;

struct Finished {
  int status = 0;  // the exit status, or 128 plus the signal, as in a shell
  std::string out;
  std::string err;
};

// A program running in the background, as the leader of its own process group. The group is
// killed if the program is still running at the end of the scope.
class Process {
 public:
  explicit Process(std::vector<std::string> argv, const Environment& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void signal(int number) const;
  void signal_group(int number) const;  // as Ctrl-C does
  std::string out() const;              // so far
  std::string err() const;
  Finished wait();

 private:
  TempFolder output_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

Finished run_process(std::vector<std::string> argv, const Environment& environment = {});

}  // namespace cuconform::test
