#pragma once

#include "harness/commands/repro/build_line.hpp"
#include "harness/commands/repro/investigation.hpp"

namespace cuconform {

// What came of building and running repro.cpp.
struct StandaloneRun {
  int status = 0;
  std::string output;
};

struct ReportContents {
  const CaseId& id;
  const Record& record;
  BuildLines build;
  const Investigation* found;  // null if the case was not run
  const KnownBug* bug;
  std::optional<StandaloneRun> standalone;

  bool failed() const { return found != nullptr && found->failed(); }
};

inline constexpr std::string_view users_data_warning =
    "The `.npy` files hold your own data, or values that were derived from it, and the report and "
    "`repro.cpp` may quote some. Make sure that you may share them before you send them to anyone.";

// What the calls must return, as sentences.
std::string expected_statuses(const Record& record);

// The text of REPORT.md.
std::string bug_report(const ReportContents& contents);

}  // namespace cuconform
