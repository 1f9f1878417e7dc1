// `audit` is three processes. The one that the user starts runs the program and passes signals on.
// The auditor judges, so that nothing in a check can harm the program.
#pragma once

#include <string>
#include <vector>

#include "harness/model/errors.hpp"

namespace cuconform {

struct AuditOptions {
  std::vector<std::string> command;
  std::string out = "results";
  std::string workload;
  std::vector<std::string> known_bugs;
  bool every_call = false;
};

// The auditor has the same command line, and these descriptors in a variable.
inline constexpr auto auditor_variable = "CUCONFORM_AUDITOR";
struct AuditorDescriptors {
  int listener;
  int shared_memory;
  int end_of_the_program;  // a pipe, which is closed then
};

// Gives the exit status, or ends by the signal that ended the program.
int audit_program(const AuditOptions& options);
[[noreturn]] void serve_as_auditor(const AuditOptions& options, AuditorDescriptors descriptors);

}  // namespace cuconform
