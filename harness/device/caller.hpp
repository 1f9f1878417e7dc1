#pragma once

#include <unordered_map>

#include "harness/device/gpu.hpp"
#include "harness/device/image.hpp"
#include "harness/device/workspaces.hpp"
#include "harness/toolkit/loaded_toolkit.hpp"
#include "harness/triage/outcome.hpp"

namespace cuconform {

// Makes a record's calls on the GPU. It belongs to one thread, and has its own stream and handles.
class Caller {
 public:
  Caller(const GpuContext& gpu, LoadedToolkit& toolkit);

  // Creates the handle now. The first of a library can take minutes, which no case should pay for.
  void prepare(const Function& function);
  // Throws Unavailable unless the toolkit has every function of the record.
  void require_functions(const Record& record);

  struct Result {
    bool completed = true;  // every call succeeded, so the outputs can be judged
    std::vector<Failure> failures;
  };
  // Fills `before`, makes the calls, and leaves in `after` what became of it.
  Result call(const Record& record, const Image& image, std::byte* before, std::byte* after,
              double budget);
  void release_buffers_above(Index bytes);

 private:
  class Sequence;
  void* address_of(const Function& function);
  void* handle(Handle kind);
  void* stream_of(StreamKind kind);
  void hold_back_the_stream(std::byte* operands, Index bytes);

  const GpuContext& gpu_;
  LoadedToolkit& toolkit_;
  CUstream_st* stream_;
  CUstream_st* green_stream_ = nullptr;
  std::map<Handle, void*> handles_;
  std::unordered_map<const char*, void*> addresses_;
  Buffer operands_;
  Buffer other_work_;
  Workspaces workspaces_;
};

}  // namespace cuconform
