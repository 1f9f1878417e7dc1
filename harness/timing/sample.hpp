#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "reference/type.hpp"

namespace cuconform {

// What is asked of a case besides its verdict. Guards and statuses are looked at in any case.
enum class Timed { no, checked, unchecked };

// A sample comes from each, in a process of its own.
inline constexpr Index timing_rounds = 7;

// Zero and false where the driver does not tell.
struct GpuState {
  Index sm_mhz = 0;
  Index memory_mhz = 0;
  bool busy = false;  // with another process
  bool throttled = false;
};

struct Sample {
  double microseconds = NAN;  // unless the routine was called to its end
  GpuState gpu;
};

struct Timing {
  std::string id;
  std::vector<double> samples_us;
  GpuState gpu;  // the worst of all rounds
  double flops = 0;
  double bytes = 0;
};

}  // namespace cuconform
