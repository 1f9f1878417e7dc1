#include "harness/commands/audit/preload/gpu_reader.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <thread>

#include "harness/commands/audit/preload/bindings.hpp"

namespace cuconform::preload {
namespace {

using exchange::Region;
using exchange::Reply;

// A stream may wait for something that this very thread is still to do.
constexpr std::chrono::seconds longest_wait_for_earlier_work{10};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a member
#define DRIVER_FUNCTION(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(real_dlsym(library, #name))
// NOLINTEND(bugprone-macro-parentheses)

struct DriverApi {
  void* library;
  DRIVER_FUNCTION(cuCtxGetCurrent);
  DRIVER_FUNCTION(cuCtxSetCurrent);
  DRIVER_FUNCTION(cuStreamQuery);
  DRIVER_FUNCTION(cuStreamSynchronize);
  DRIVER_FUNCTION(cuStreamIsCapturing);
  DRIVER_FUNCTION(cuThreadExchangeStreamCaptureMode);
  DRIVER_FUNCTION(cuMemcpyDtoHAsync_v2);
  DRIVER_FUNCTION(cuMemcpy2DAsync_v2);
};

// Null until the program has loaded the driver, and for one from before CUDA 10.1.
const DriverApi* driver() {
  static std::atomic<const DriverApi*> found;
  if (!found) {
    if (void* library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD))
      found = new DriverApi{library};
    dlerror();
  }
  const DriverApi* api = found;
  return api && api->cuThreadExchangeStreamCaptureMode ? api : nullptr;
}

bool copy(const DriverApi& api, const Region& region, std::byte* to, CUstream stream) {
  CUDA_MEMCPY2D all{};
  all.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  all.srcDevice = region.address;
  all.srcPitch = region.pitch;
  all.dstMemoryType = CU_MEMORYTYPE_HOST;
  all.dstHost = to;
  all.dstPitch = all.WidthInBytes = region.width;
  all.Height = region.runs;
  if (region.runs > 1 && api.cuMemcpy2DAsync_v2(&all, stream) == CUDA_SUCCESS) return true;
  // The driver limits the pitch.
  for (exchange::Word run = 0; run < region.runs; ++run)
    if (api.cuMemcpyDtoHAsync_v2(to + run * region.width, region.address + run * region.pitch,
                                 region.width, stream) != CUDA_SUCCESS)
      return false;
  return true;
}

}  // namespace

void* current_context() {
  CUcontext context = nullptr;
  if (const DriverApi* api = driver()) api->cuCtxGetCurrent(&context);
  return context;
}

bool is_capturing(exchange::Word stream) {
  const DriverApi* api = driver();
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const bool is_drawn_in =
      api != nullptr && api->cuStreamIsCapturing(std::bit_cast<CUstream>(stream), &status) ==
                            CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
  return is_drawn_in || status != CU_STREAM_CAPTURE_STATUS_NONE;
}

Reply GpuReader::read(const std::vector<Region>& regions, std::byte* base) const {
  if (!std::ranges::all_of(regions, &Region::on_host)) {
    const DriverApi* api = driver();
    if (!api) return Reply::unreadable;
    // Otherwise, waiting here would spoil a capture on another stream or thread.
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    api->cuThreadExchangeStreamCaptureMode(&mode);
    const bool lacks_a_context = current_context() == nullptr;
    if (lacks_a_context) api->cuCtxSetCurrent(static_cast<CUcontext>(context_));
    const Reply reply = read_from_the_gpu(regions, base);
    if (lacks_a_context) api->cuCtxSetCurrent(nullptr);
    api->cuThreadExchangeStreamCaptureMode(&mode);
    if (reply != Reply::done) return reply;
  }
  for (const Region& region : regions)
    for (exchange::Word run = 0; run < region.runs && region.on_host != 0; ++run)
      std::memcpy(base + region.offset + run * region.width,
                  std::bit_cast<const void*>(region.address + run * region.pitch), region.width);
  return Reply::done;
}

Reply GpuReader::read_from_the_gpu(const std::vector<Region>& regions, std::byte* base) const {
  const DriverApi& api = *driver();
  auto* const stream = std::bit_cast<CUstream>(stream_);
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_earlier_work;
  for (CUresult state; (state = api.cuStreamQuery(stream)) != CUDA_SUCCESS;) {
    if (state != CUDA_ERROR_NOT_READY) return Reply::gpu_error;
    if (std::chrono::steady_clock::now() > deadline) return Reply::stream_is_blocked;
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  const bool copied = std::ranges::all_of(regions, [&](const Region& region) {
    return region.on_host || copy(api, region, base + region.offset, stream);
  });
  if (api.cuStreamSynchronize(stream) != CUDA_SUCCESS) return Reply::gpu_error;
  return copied ? Reply::done : Reply::unreadable;
}

}  // namespace cuconform::preload
