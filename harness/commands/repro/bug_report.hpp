#pragma once

#include "harness/commands/repro/framework_program.hpp"
#include "harness/commands/repro/releases.hpp"
#include "harness/commands/repro/repro_folder.hpp"
#include "harness/commands/repro/reproducer.hpp"

namespace cuconform {

struct ReportContents {
  const CaseId& id;
  const Record& record;
  Reproducer reproducer;
  const Investigation* found;  // null if the case was not run
  const KnownBug* bug;
  std::vector<ReleaseResult> releases;
  std::optional<ProgramRun> standalone;  // of standalone.cpp
  std::vector<FrameworkRun> frameworks;

  bool failed() const { return found != nullptr && found->failed(); }
};

inline constexpr std::string_view users_data_warning =
    "The `.npy` files and `standalone.cpp` hold your own data, or values that were derived from "
    "it, "
    "and the other files may quote some. Make sure that you may share them before you send them to "
    "anyone.";

// The text of REPORT.md.
std::string bug_report(const ReportContents& contents);

}  // namespace cuconform
