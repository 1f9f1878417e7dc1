#pragma once

#include "harness/execute/control_run.hpp"
#include "harness/execute/device/device_image.hpp"
#include "harness/platform/gpu.hpp"

namespace cuconform {

// Where the project's own kernels are tried.
struct TestedDevice {
  Device& device;
  const GpuContext* gpu = nullptr;  // whose memory it uses, if not the host's
};

// Judges the host control's results as a large case's are judged, whatever their size.
class DeviceJudge {
 public:
  // Has the device make the inputs, and throws if they differ from the host's. `scratch` is what
  // scratch_for_device_checks gives.
  DeviceJudge(TestedDevice on, ControlRun& run, Index scratch);

  // Of `run.after` as it is now.
  bool passes();

 private:
  Device& device_;
  ControlRun& run_;
  Index scratch_;
  Buffer buffer_;
  std::byte* memory_;
  DeviceImage image_;
};

}  // namespace cuconform
