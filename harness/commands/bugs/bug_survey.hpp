// Which known bugs a user asks about, and which of them each toolkit should have.
#pragma once

#include "harness/results/workload.hpp"

namespace cuconform {

struct BugQuery {
  std::vector<std::string> ids;
  std::vector<std::string> toolkits;  // paths, or releases such as 12.8 and 12.8.1
  std::vector<std::string> filters;
  std::set<Harm> harms;
  std::string workload;  // a file, whose calls must meet a bug's triggers
};

struct SurveyedToolkit {
  std::string name;     // "12.8"; its root, if another has the same release
  std::string root;     // empty for a release that was named by its number
  std::string release;  // empty if it is not known
  // A release stands for all its updates, the oldest first.
  std::vector<std::map<Library, Version>> updates;
};

struct BugState {
  enum Kind { expected, possible, not_expected, no_library };
  Kind kind = no_library;
  std::optional<Version> version;  // of the newest update that has this state
  bool fixed_by_an_update = false;

  std::string_view name() const;
};

struct SurveyedBug {
  const KnownBug* entry;
  std::vector<std::string> functions;  // of PyTorch and CuPy, that may call one of its symbols
  std::vector<BugState> states;        // for each toolkit
  std::optional<MetBug> met;           // if a workload is asked about

  // With the GPUs, if it is known only on some.
  std::string title() const;
};

struct BugSurvey {
  // Needs no GPU. `known` must outlive it. Throws UsageError and CannotRun.
  BugSurvey(const KnownBugs& known, const BugQuery& query);

  std::vector<SurveyedToolkit> toolkits;
  std::vector<SurveyedBug> bugs;  // the worst harm first
  std::optional<Workload> workload;
};

// "11.8", "12.0" and so on, from that one.
std::vector<std::string> releases_since(Version oldest);

}  // namespace cuconform
