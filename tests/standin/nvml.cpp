// What the stand-in driver tells through NVML.
#include <cstdio>

#include "tests/standin/driver.hpp"

using namespace standin;

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlSystemGetDriverVersion(char* text, unsigned size) {
  std::snprintf(text, size, "%s", variable("STANDIN_DRIVER_VERSION", "580.178.04").c_str());
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus*/, void** gpu) {
  *gpu = &sticky_error;
  return 0;
}

int nvmlDeviceGetClockInfo(void* /*gpu*/, int /*clock*/, unsigned* megahertz) {
  *megahertz = variable("STANDIN_GPU_STATE", "") == "slow-clock" ? 1000 : 2000;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*gpu*/, unsigned long long* reasons) {
  constexpr int idle = 0x1;
  constexpr int power_cap = 0x4;
  constexpr int too_hot = 0x20;
  *reasons = variable("STANDIN_GPU_STATE", "") == "throttled" ? too_hot : idle;
  if (variable("STANDIN_GPU_STATE", "") == "power-cap") *reasons = power_cap;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses(void* /*gpu*/, unsigned* count, void* /*processes*/) {
  constexpr int insufficient_size = 7;
  *count = variable("STANDIN_GPU_STATE", "") == "busy" ? 2 : 1;
  return insufficient_size;
}

}  // extern "C"
