#pragma once

#include "harness/cases/stored_input.hpp"
#include "harness/device/caller.hpp"

namespace cuconform {

// In bytes.
struct Budget {
  double host;
  double device;
};

// Takes a case from its id to its outcome. A lane belongs to one thread, and reuses its buffers.
class Lane {
 public:
  // The host control.
  explicit Lane(const StoredInputs& inputs) : Lane(inputs, nullptr) {}
  Lane(const StoredInputs& inputs, const GpuContext& gpu, LoadedToolkit& toolkit,
       std::map<Library, Version> versions, const std::vector<const Symbol*>& symbols);

  // Throws only ContextLost.
  Outcome run(const CaseId& id, Budget budget);

 private:
  Lane(const StoredInputs& inputs, const GpuContext* gpu)
      : inputs_(inputs), before_(gpu, Memory::pinned), after_(gpu, Memory::pinned) {}
  Outcome record_and_run(const CaseId& id, Budget budget);
  Outcome execute(const Record& record, const CaseId& id, Budget budget);

  const StoredInputs& inputs_;
  std::optional<Caller> caller_;
  std::map<Library, Version> versions_;
  Buffer before_;
  Buffer after_;
};

}  // namespace cuconform
