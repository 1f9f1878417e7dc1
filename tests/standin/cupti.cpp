// A stand-in for libcupti. The real one hooks the driver; this one is told of each launch.
//
//   STANDIN_CUPTI_REFUSES   it takes no subscriber, as under a profiler
//   STANDIN_CUPTI_LOG       a file that gets a line for each subscriber
#include <cstdlib>
#include <fstream>

#include "harness/platform/cupti_interface.hpp"

namespace cupti = cuconform::cupti;

namespace {

cupti::Callback* subscribed = nullptr;
void* its_data = nullptr;
bool launches_enabled = false;

}  // namespace

extern "C" {

int cuptiSubscribe(void** subscriber, cupti::Callback* callback, void* user_data) {
  if (subscribed || std::getenv("STANDIN_CUPTI_REFUSES")) return 39;
  if (const char* log = std::getenv("STANDIN_CUPTI_LOG"))
    std::ofstream(log, std::ios::app) << "subscribed\n";
  subscribed = callback;
  its_data = user_data;
  *subscriber = &launches_enabled;
  return 0;
}

// Like an old CUPTI, it knows only cuLaunchKernel.
int cuptiEnableCallback(std::uint32_t enable, void* subscriber, int domain, std::uint32_t id) {
  if (domain != cupti::driver_api_domain || id != cupti::launch_callbacks.front()) return 1;
  *static_cast<bool*>(subscriber) = enable != 0;
  return 0;
}

int cuptiGetResultString(int /*result*/, const char** text) {
  *text = "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED";
  return 0;
}

void standin_launch(const char* kernel) {
  if (!launches_enabled) return;
  for (const int site : {cupti::api_enter, cupti::api_enter + 1}) {
    const cupti::CallbackData call{site, "cuLaunchKernel", nullptr, nullptr, kernel};
    subscribed(its_data, cupti::driver_api_domain, cupti::launch_callbacks.front(), &call);
  }
}

}  // extern "C"
