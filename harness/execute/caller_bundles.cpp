// The part of Caller that makes several cases' calls between one upload and one download.
#include <cstring>
#include <deque>

#include "harness/execute/gpu_turn.hpp"
#include "harness/execute/sequence.hpp"
#include "harness/execute/staged.hpp"

namespace cuconform {

// The images lie one after another, each with a tail if its workspace is likely to fit one.
// Operands on the host get a third block, since the download overwrites all of `after`.
std::vector<Caller::Result> Caller::call_bundle(std::span<Bundled> cases, double budget) {
  const bool has_workspace = !cases.front().record.calls.workspaces.empty();
  Index bytes = 0;
  for (const Bundled& each : cases) bytes += each.image.bytes();
  bundle_workspaces_.start_bundle(
      std::ssize(cases),
      has_workspace ? std::optional(workspaces_.bytes_last_in_tail()) : std::nullopt,
      budget - static_cast<double>(bytes));
  const Index tail = bundle_workspaces_.tail_bytes();
  bytes += std::ssize(cases) * tail;
  std::byte* const device = operands_.reserve(bytes);
  std::byte* const before = bundle_on_host_.reserve(3 * bytes);
  std::byte* const after = before + bytes;
  std::byte* const host = after + bytes;
  const auto copy_host_operands = [](const Image& image, std::byte* to, const std::byte* from) {
    const Index first = image.device_bytes();
    std::memcpy(to + first, from + first, image.bytes() - first);
  };

  std::deque<Staged> staged;
  std::deque<Sequence> sequences;
  Index at = 0;
  for (Bundled& each : cases) {
    each.before = before + at;
    each.after = after + at;
    const auto address_of =
        staged.emplace_back(Staged{each.record, each.image, each.before, host + at, device + at})
            .address_of();
    each.image.fill(each.before, address_of);
    copy_host_operands(each.image, host + at, each.before);
    const Index end = at + each.image.bytes();
    Workspaces& workspaces =
        bundle_workspaces_.start_case(std::ssize(sequences), device + end, after + end);
    sequences.emplace_back(*this, workspaces, each.record, each.image, device + at, host + at,
                           address_of);
    fill_with_poison(before + end, tail);
    at = end + tail;
  }

  const GpuTurn turn(cases.front().record.scheduling);
  std::vector<Result> results;
  gpu_.upload(device, before, bytes, stream_);
  try {
    for (Sequence& sequence : sequences) {
      Result& result = results.emplace_back(sequence.run_steps());
      if (auto failure = sequence.run_next_call()) result.failures.push_back(*std::move(failure));
      if (!result.completed || !result.failures.empty()) break;
    }
    gpu_.download(after, device, bytes, stream_);
    bundle_workspaces_.download_guards(std::ssize(results));
  } catch (...) {
    gpu_.wait_for(stream_);
    throw;
  }
  gpu_.wait_for(stream_);
  for (Index i = 0; i < std::ssize(results); ++i) {
    copy_host_operands(cases[i].image, cases[i].after, staged[i].after);
    bundle_workspaces_[i].check_guards(results[i].failures);
  }
  return results;
}

}  // namespace cuconform
