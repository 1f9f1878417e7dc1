#pragma once

#include <deque>

#include "harness/execute/conditions/guard_pages.hpp"
#include "harness/model/cases/record.hpp"
#include "harness/model/outcome.hpp"
#include "harness/platform/gpu.hpp"

namespace cuconform {

// In elements or bytes, so that an absurd request fails and is not skipped as too large.
double most_plausible_workspace(const Record& record);

// What a workspace holds at first, as 16 bits repeated. Every comparison with poison is false, so
// the others are zero, very large and very negative, as integers and in single and double
// precision.
std::uint16_t workspace_fill(Condition condition);

// A lane's workspaces: dirty memory of exactly the size asked for, between guards.
class Workspaces {
 public:
  Workspaces(const GpuContext& gpu, CUstream_st* stream)
      : gpu_(gpu), stream_(stream), guards_(&gpu, Memory::pinned) {}

  static constexpr Index guard = 1024;
  // With its guards, and rounded up to whole poison.
  static constexpr Index guarded_bytes(Index bytes) { return bytes + bytes % 2 + 2 * guard; }

  // Its place is chosen before the case has said how large its workspace is.
  struct BackGuard {
    Index workspace_bytes;
    const std::byte* on_host;
  };
  // Memory right behind a case's operands on the GPU. A workspace that lies there shares their
  // upload and their download, which spares the driver one or two calls.
  struct Tail {
    std::byte* device;
    Index bytes;
    Index poisoned;            // how many of them the upload fills
    const std::byte* on_host;  // where the download puts the first of them
    // Set for a place in a bundle's block, of which only the guards come back. That serves only a
    // workspace of the expected size.
    std::optional<BackGuard> back_guard;
  };
  // No more of a tail than this is uploaded or downloaded.
  static Index most_tail_bytes_copied();

  // Forgets the last case's, and keeps their memory. The first on the GPU takes the tail if it
  // fits.
  void start_case(double budget, std::optional<Tail> tail = std::nullopt);
  // For the case that has just started.
  void set_condition(const Scheduling& scheduling, GuardPages& pages);
  // The same memory each time in a case. Throws TooLarge.
  std::byte* get(Index index, bool on_host, Index elements, Index element_bytes);
  // How much of the tail the operands' download must take along. 0 if no workspace lies there.
  Index tail_bytes_to_download() const;
  // The next case is likely to ask for as much as the last. If it asks for more, `get` fills that.
  Index tail_bytes_to_poison() const;
  // Of the last workspace that lay in a tail.
  Index bytes_last_in_tail() const { return bytes_last_in_tail_; }
  // Those that the operands' download does not bring.
  void download_guards();
  // Once the stream has finished.
  void check_guards(std::vector<Failure>& failures) const;
  void release_above(Index bytes);

 private:
  struct Slot {
    // What comes back from its front guard on, in one copy.
    Index leading_bytes() const;

    Buffer device;
    Buffer host{nullptr, Memory::pinned};
    std::byte* data = nullptr;  // unless this case has not asked for it
    Index bytes = 0;
    bool on_host = false;
    bool in_tail = false;
    bool has_guards = true;            // and no guard pages in their place
    const std::byte* front = nullptr;  // the guards, on the host
    const std::byte* back = nullptr;
  };
  void fill(const Slot& slot, std::uint16_t pattern) const;

  const GpuContext& gpu_;
  CUstream_st* stream_;
  std::deque<Slot> slots_;
  Buffer guards_;
  double budget_ = 0;
  Tail tail_{};
  std::uint16_t fill_ = poison;
  GuardPages* pages_ = nullptr;
  Index bytes_last_in_tail_ = 0;
};

}  // namespace cuconform
