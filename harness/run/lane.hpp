#pragma once

#include "harness/cases/case.hpp"
#include "harness/device/caller.hpp"

namespace cuconform {

struct Budget {
  double host;  // bytes
  double device;
  bool whole_gpu = true;  // whether it may keep the other lanes off the GPU
};

// Takes a case from its id to its outcome. A lane has one thread at a time, and reuses its buffers.
class Lane {
 public:
  // The host control.
  Lane() : Lane(nullptr) {}
  Lane(const GpuContext& gpu, std::string bus, LoadedToolkit& toolkit,
       std::map<Library, Version> versions, const std::vector<const Symbol*>& symbols);

  // Throws only ContextLost.
  Outcome run(const CaseId& id, const StoredInput* stored, Budget budget, Timed timed = Timed::no);

 private:
  explicit Lane(const GpuContext* gpu)
      : before_(gpu, Memory::pinned), after_(gpu, Memory::pinned) {}
  struct Timer {
    Stopwatch stopwatch;
    bool checked;
  };
  Outcome record_and_run(const CaseId& id, const StoredInput* stored, Budget budget,
                         const Timer* timer);
  Outcome execute(const Record& record, const CaseId& id, Budget budget, const Timer* timer);
  Caller::Result call(const Record& record, const Image& image, std::byte* before, std::byte* after,
                      Budget budget, const Timer* timer);

  std::optional<Caller> caller_;
  std::map<Library, Version> versions_;
  std::string bus_;
  Buffer before_;
  Buffer after_;
};

}  // namespace cuconform
