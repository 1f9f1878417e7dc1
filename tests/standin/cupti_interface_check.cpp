// What the harness declares of CUPTI, held against NVIDIA's headers where the build has them.
#if __has_include(<cupti.h>)
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>

#include <cstddef>

#include "harness/platform/cupti_interface.hpp"

namespace cupti = cuconform::cupti;

static_assert(cupti::driver_api_domain == CUPTI_CB_DOMAIN_DRIVER_API);
static_assert(cupti::api_enter == CUPTI_API_ENTER);
static_assert(offsetof(cupti::CallbackData, site) == offsetof(CUpti_CallbackData, callbackSite));
static_assert(offsetof(cupti::CallbackData, symbol_name) ==
              offsetof(CUpti_CallbackData, symbolName));
static_assert(cupti::launch_callbacks ==
              std::array<std::uint32_t, 6>{CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx,
                                           CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz});
#endif
