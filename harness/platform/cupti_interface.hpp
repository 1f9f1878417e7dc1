// The little of cupti.h that is needed, so that the build does not need that header. CUPTI only
// ever adds to these numbers and fields.
#pragma once

#include <array>
#include <cstdint>

namespace cuconform::cupti {

inline constexpr int driver_api_domain = 1;
inline constexpr int api_enter = 0;

// cuLaunchKernel, cuLaunchCooperativeKernel and cuLaunchKernelEx, each with its _ptsz twin.
inline constexpr std::array<std::uint32_t, 6> launch_callbacks{307, 442, 477, 478, 652, 653};

// The start of CUpti_CallbackData.
struct CallbackData {
  int site;
  const char* function_name;
  const void* function_parameters;
  void* function_result;
  const char* symbol_name;
};

using Callback = void(void* user_data, int domain, std::uint32_t id, const void* data);
using Subscribe = int(void** subscriber, Callback* callback, void* user_data);
using EnableCallback = int(std::uint32_t enable, void* subscriber, int domain, std::uint32_t id);
using GetResultString = int(int result, const char** text);

}  // namespace cuconform::cupti
