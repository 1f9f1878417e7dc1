#pragma once

#include <deque>

#include "harness/model/cases/record.hpp"
#include "harness/model/outcome.hpp"
#include "harness/platform/gpu.hpp"

namespace cuconform {

// In elements or bytes, so that an absurd request fails and is not skipped as too large.
double most_plausible_workspace(const Record& record);

// A lane's workspaces: dirty memory of exactly the size asked for, between guards.
class Workspaces {
 public:
  Workspaces(const GpuContext& gpu, CUstream_st* stream)
      : gpu_(gpu), stream_(stream), guards_(&gpu, Memory::pinned) {}

  // Forgets the last case's, and keeps their memory.
  void start_case(double budget);
  // The same memory each time in a case. Throws TooLarge.
  std::byte* get(Index index, bool on_host, Index elements, Index element_bytes);
  void download_guards();
  // Once the stream has finished.
  void check_guards(std::vector<Failure>& failures) const;
  void release_above(Index bytes);

 private:
  struct Slot {
    Buffer device;
    Buffer host{nullptr, Memory::pinned};
    std::byte* data = nullptr;  // unless this case has not asked for it
    Index bytes = 0;
    bool on_host = false;
    const std::byte* front = nullptr;  // the guards, on the host
    const std::byte* back = nullptr;
  };

  const GpuContext& gpu_;
  CUstream_st* stream_;
  std::deque<Slot> slots_;
  Buffer guards_;
  double budget_ = 0;
};

}  // namespace cuconform
