// The part of Lane that runs a large case, whose operands stay on the device.
#include "harness/execute/device/memory_pool.hpp"
#include "harness/execute/input_properties.hpp"
#include "harness/execute/lane.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// A process has one GPU or none. What the pool keeps must fit beside the lanes' budget.
MemoryPool& pool_of_the_process(const GpuContext* gpu) {
  constexpr Index most = Index{5} << 30;
  static MemoryPool pool(gpu, gpu ? std::min(most, gpu->free_bytes() / 8) : most / 8);
  return pool;
}

}  // namespace

// The device's word is taken only for a pass.
Outcome Lane::execute_on_the_device(const Record& record, const Image& image, Index scratch,
                                    const Job& job) {
  const Index images = DeviceImage::bytes_for(image);
  const auto bytes = static_cast<double>(images + scratch);
  const double on_the_host = bytes_for_host_checks(record);
  require_memory("GPU", bytes, job.budget.device);
  require_memory("host", caller_ ? bytes_that_the_host_makes(record) : bytes + on_the_host / 2,
                 job.budget.host);

  // Their pages cost nothing until they are touched.
  Buffer before_block(nullptr, Memory::pinned);
  Buffer after_block(nullptr, Memory::pinned);
  std::byte* const before = before_block.reserve(image.bytes());
  std::byte* const after = after_block.reserve(image.bytes());
  fill_what_the_host_makes(record, image, before);

  // A timed case waits for the other lanes, and so must hold nothing that they wait for.
  const GpuContext* gpu = setup_ ? &setup_->gpu : nullptr;
  Buffer own(gpu, Memory::device);
  auto block = job.timer ? nullptr : pool_of_the_process(gpu).take(images + scratch);
  DeviceImage resident(*device_, record, image, block ? block.get() : own.reserve(images));
  Caller::Result called = call(record, image, before, after, job, &resident);
  if (caller_) resident.take_host_operands_from(after);

  const auto passes_checks = [&](Outcome& outcome) {
    if (!job.timer) return resident.passes_checks(block.get() + images, scratch, outcome);
    if (!job.timer->checked) return true;
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    Buffer for_now(gpu, Memory::device);
    return resident.passes_checks(for_now.reserve(scratch), scratch, outcome);
  };
  Outcome outcome;
  const bool is_sound =
      resident.passes_guards(outcome) && called.completed && called.failures.empty();
  if (job.id[axis::mode] == Mode::nondeterministic || !called.completed) outcome.output_hash = 0;
  if (is_sound && passes_checks(outcome)) {
    block.reset();
    if (job.measures_input && is_measured_after_a_pass(record))
      outcome.input = measure_input(record, chosen_member(job.id));
    return outcome;
  }

  // What is beyond a lane's share of the host is judged by one lane at a time. It waits for its
  // turn without its block if it can, since all the other lanes would soon wait for that.
  static std::mutex whole_host;
  std::unique_lock turn(whole_host, std::defer_lock);
  if (static_cast<double>(images) > job.budget.host) turn.lock();
  resident.download(before, after);
  block.reset();
  if (on_the_host > job.budget.host && !turn) turn.lock();
  require_the_hosts_own_inputs(record, image, before);
  Outcome confirmed = judge_on_the_host(record, image, before, after, std::move(called), job);
  confirmed.input_hash = outcome.input_hash;
  confirmed.output_hash = outcome.output_hash;
  return confirmed;
}

}  // namespace cuconform
