#include "harness/commands/selftest/device_judge.hpp"

namespace cuconform {

DeviceJudge::DeviceJudge(TestedDevice on, ControlRun& run, Index scratch)
    : device_(on.device),
      run_(run),
      scratch_(scratch),
      buffer_(on.gpu, Memory::device),
      memory_(buffer_.reserve(scratch + DeviceImage::bytes_for(run.image))),
      image_(device_, run.record, run.image, memory_ + scratch) {
  std::vector<std::byte> made(run.image.bytes());
  fill_what_the_host_makes(run.record, run.image, made.data());
  image_.fill(made.data(), addresses_in(run.image, run.after.data()));
  device_.download(made.data(), image_.before(), run.image.bytes());
  require_the_hosts_own_inputs(run.record, run.image, made.data());
}

bool DeviceJudge::passes() {
  device_.upload(image_.after(), run_.after.data(), run_.image.bytes());
  Outcome outcome;
  return image_.passes_guards(outcome) && image_.passes_checks(memory_, scratch_, outcome);
}

}  // namespace cuconform
