// A few lines of Python that reach a fault through a framework.
#pragma once

#include <filesystem>

#include "harness/model/cases/case_id.hpp"
#include "harness/model/cases/record.hpp"

namespace cuconform {

struct FrameworkProgram {
  std::string framework;  // "PyTorch"
  std::string file;       // "with_torch.py"
  std::string source;
  std::vector<std::string> routines;  // that it may call
};

// One for each framework, if they have such a routine and the folder has the case's inputs.
std::vector<FrameworkProgram> framework_programs(const CaseId& id, const Record& record,
                                                 const std::filesystem::path& folder);
// Every name that such a file can have.
std::vector<std::string> framework_files();

struct FrameworkRun {
  FrameworkProgram program;
  std::string toolkit;         // which the framework may bring along; empty if no call was judged
  std::string wrong_function;  // empty if it did not reach the fault
  std::string output;
};

// Runs it with python3 under `audit`, which judges the library's calls. Its file stays in the
// folder only if one of them is wrong.
FrameworkRun try_framework_program(FrameworkProgram program, const std::filesystem::path& folder,
                                   double timeout_seconds);

}  // namespace cuconform
