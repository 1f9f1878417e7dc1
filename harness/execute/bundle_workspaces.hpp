#pragma once

#include "harness/execute/workspaces.hpp"

namespace cuconform {

// The workspaces of a bundle's cases, placed so that no case needs a driver call for its own. Small
// ones travel with the operands. Larger ones lie in one block, of which only the guards come back.
class BundleWorkspaces {
 public:
  BundleWorkspaces(const GpuContext& gpu, CUstream_st* stream)
      : gpu_(gpu), stream_(stream), block_(&gpu, Memory::device), guards_(&gpu, Memory::pinned) {}

  // Each case is likely to ask for `expected_bytes`. One that does not gets memory of its own.
  void start_bundle(Index cases, std::optional<Index> expected_bytes, double budget);
  // The room that each case needs behind its operands.
  Index tail_bytes() const { return tail_bytes_; }
  // With that room on the device, and where it comes back.
  Workspaces& start_case(Index nth, std::byte* tail, const std::byte* tail_on_host);
  // Of the first so many cases.
  void download_guards(Index cases);
  const Workspaces& operator[](Index nth) const { return of_cases_[nth]; }
  void release_above(Index bytes);

 private:
  const GpuContext& gpu_;
  CUstream_st* stream_;
  Buffer block_;
  Buffer guards_;
  std::deque<Workspaces> of_cases_;
  double budget_a_case_ = 0;
  Index tail_bytes_ = 0;
  Index bytes_ = 0;  // of each workspace in the block
  Index pitch_ = 0;  // between them; 0 if the block is not in use
  std::byte* device_ = nullptr;
  std::byte* front_guards_ = nullptr;
  std::byte* back_guards_ = nullptr;
};

}  // namespace cuconform
