// A stand-in for libcuda.so.1: GPUs whose memory is the host's, and whose streams are those of
// streams.cpp.
//
//   STANDIN_DRIVER_VERSION  580.178.04
//   STANDIN_CUDA_VERSION    13000
//   STANDIN_CAPABILITY      90, for 9.0
//   STANDIN_GPU_MEMORY      4 GiB, in bytes
//   STANDIN_GPUS            Stand-in GPU; a name for each, with commas between
//   STANDIN_GPU_STATE       what NVML tells: busy, throttled, power-cap or slow-clock
//   STANDIN_EXCLUSIVE       a file, whose lock stands for a GPU that serves one process
//   STANDIN_INIT_ERROR      0, what cuInit returns; a negative number raises that signal

#include <cuda.h>
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "reference/kernels/kernels.hpp"
#include "tests/standin/driver.hpp"
#include "tests/standin/streams.hpp"

using namespace standin;

namespace {

std::vector<std::string> listed(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

std::vector<std::string> gpu_names() { return listed(variable("STANDIN_GPUS", "Stand-in GPU")); }

// As with a real driver, the list ends at the first entry that is no GPU.
std::vector<int> visible_gpus() {
  std::vector<int> gpus;
  for (const std::string& item : listed(variable("CUDA_VISIBLE_DEVICES", "0,1,2,3"))) {
    if (item.size() != 1 || item[0] < '0' || item[0] - '0' >= std::ssize(gpu_names())) break;
    gpus.push_back(item[0] - '0');
  }
  return gpus;
}

std::atomic<bool> default_stream_is_busy = false;

using Moment = std::chrono::steady_clock::time_point;

std::atomic<CUstream> capturing_stream = nullptr;
std::atomic<int> streams_made = 0;

CUresult in_order(CUstream stream, const std::function<void()>& work) {
  return unless_ruined([&] {
    standin::enqueue(stream, work);
    return CUDA_SUCCESS;
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void standin_ruin_context(int error) { sticky_error = static_cast<CUresult>(error); }

int standin_gpu() { return visible_gpus().at(0); }

CUresult cuInit(unsigned /*flags*/) {
  const int error = std::stoi(variable("STANDIN_INIT_ERROR", "0"));
  if (error < 0) std::raise(-error);
  if (error != 0) return static_cast<CUresult>(error);
  return visible_gpus().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = std::stoi(variable("STANDIN_CUDA_VERSION", "13000"));
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  static const std::map<CUresult, const char*> names{
      {CUDA_SUCCESS, "CUDA_SUCCESS"},
      {CUDA_ERROR_INVALID_VALUE, "CUDA_ERROR_INVALID_VALUE"},
      {CUDA_ERROR_OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY"},
      {CUDA_ERROR_NO_DEVICE, "CUDA_ERROR_NO_DEVICE"},
      {CUDA_ERROR_INVALID_DEVICE, "CUDA_ERROR_INVALID_DEVICE"},
      {CUDA_ERROR_ILLEGAL_ADDRESS, "CUDA_ERROR_ILLEGAL_ADDRESS"},
      {CUDA_ERROR_MISALIGNED_ADDRESS, "CUDA_ERROR_MISALIGNED_ADDRESS"},
      {CUDA_ERROR_LAUNCH_FAILED, "CUDA_ERROR_LAUNCH_FAILED"},
      {CUDA_ERROR_UNKNOWN, "CUDA_ERROR_UNKNOWN"}};
  *name = names.contains(error) ? names.at(error) : nullptr;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int* count) {
  *count = static_cast<int>(visible_gpus().size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  if (ordinal >= std::ssize(visible_gpus())) return CUDA_ERROR_INVALID_DEVICE;
  *device = visible_gpus()[ordinal];
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  std::snprintf(name, size, "%s", gpu_names().at(device).c_str());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char* text, int size, CUdevice device) {
  std::snprintf(text, size, "0000:%02X:00.0", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(std::size_t* bytes, CUdevice /*device*/) {
  *bytes = total_memory();
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  const int capability = std::stoi(variable("STANDIN_CAPABILITY", "90"));
  if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) {
    *value = 40;
    return CUDA_SUCCESS;
  }
  const bool major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  if (!major && attribute != CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    return CUDA_ERROR_INVALID_VALUE;
  *value = major ? capability / 10 : capability % 10;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  *context = reinterpret_cast<CUcontext>(&sticky_error);
  if (const char* file = std::getenv("STANDIN_EXCLUSIVE");
      file && flock(open(file, O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) != 0)
    return CUDA_ERROR_DEVICE_UNAVAILABLE;
  return device == visible_gpus().at(0) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuCtxSetCurrent(CUcontext /*context*/) { return CUDA_SUCCESS; }

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = reinterpret_cast<CUcontext>(&sticky_error);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, std::size_t bytes,
                              CUstream stream) {
  return in_order(stream, [=] { std::memcpy(host_address(to), from, bytes); });
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return in_order(stream, [=] { std::memcpy(to, host_address(from), bytes); });
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* copy, CUstream stream) {
  if (copy->srcMemoryType != CU_MEMORYTYPE_DEVICE || copy->dstMemoryType != CU_MEMORYTYPE_HOST)
    return CUDA_ERROR_NOT_SUPPORTED;
  for (std::size_t row = 0; row < copy->Height; ++row)
    cuMemcpyDtoHAsync_v2(static_cast<char*>(copy->dstHost) + row * copy->dstPitch,
                         copy->srcDevice + row * copy->srcPitch, copy->WidthInBytes, stream);
  return sticky_error;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                              CUstream stream) {
  return cuMemcpyHtoDAsync_v2(to, host_address(from), bytes, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, std::size_t count,
                          CUstream stream) {
  if (to % 2 != 0) return CUDA_ERROR_INVALID_VALUE;
  return in_order(
      stream, [=] { std::fill_n(static_cast<unsigned short*>(host_address(to)), count, value); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t count, CUstream stream) {
  if (stream == CU_STREAM_LEGACY) default_stream_is_busy = true;
  return in_order(stream, [=] { std::memset(host_address(to), value, count); });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  *module = static_cast<CUmodule>(const_cast<void*>(image));
  return sticky_error;
}

// A kernel that the PTX has is run from the same source, compiled for the host.
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
#define LISTED(Name) kernel_of(static_cast<cuconform::kernels::Name*>(nullptr)),
  static std::array kernels{FOR_EACH_KERNEL(LISTED)};
  const std::string_view ptx = reinterpret_cast<const char*>(module);
  auto* const found =
      std::ranges::find(kernels, std::string_view(name), &cuconform::OwnKernel::name);
  if (found == kernels.end() || ptx.find(".entry " + std::string(name) + '(') == std::string::npos)
    return CUDA_ERROR_NOT_FOUND;
  *function = reinterpret_cast<CUfunction>(found);
  return sticky_error;
}

CUresult cuLaunchKernel(CUfunction function, unsigned /*blocks*/, unsigned /*y*/, unsigned /*z*/,
                        unsigned /*threads*/, unsigned /*y*/, unsigned /*z*/, unsigned /*shared*/,
                        CUstream stream, void** parameters, void** /*extra*/) {
  standin::wait_for(stream);
  return unless_ruined([&] {
    reinterpret_cast<cuconform::OwnKernel*>(function)->run_on_the_host(parameters[0]);
    return CUDA_SUCCESS;
  });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* argument) {
  standin::enqueue_slow(stream, [=] { function(argument); });
  return sticky_error;
}

// Distinct, and clear of the default streams 0, 1 and 2. Those that do not block are odd.
CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  *stream = static_cast<CUstream>(host_address(CUdeviceptr{16} * ++streams_made + flags));
  return sticky_error;
}

CUresult cuEventCreate(CUevent* event, unsigned /*flags*/) {
  static std::array<Moment, 256> moments;
  static std::atomic<int> made = 0;
  *event = reinterpret_cast<CUevent>(&moments.at(made++));
  return sticky_error;
}

CUresult cuEventRecord(CUevent event, CUstream /*stream*/) {
  *reinterpret_cast<Moment*>(event) = std::chrono::steady_clock::now();
  return sticky_error;
}

#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent stop) {
  const auto elapsed = *reinterpret_cast<Moment*>(stop) - *reinterpret_cast<Moment*>(start);
  *milliseconds = std::chrono::duration<float, std::milli>(elapsed).count();
  return sticky_error;
}

void standin_capture(CUstream stream) { capturing_stream = stream; }

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  *status = stream && stream == capturing_stream ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                 : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* /*mode*/) { return CUDA_SUCCESS; }

// As with a real driver, asking after a stream under capture is fatal.
CUresult cuStreamQuery(CUstream stream) {
  if (stream && stream == capturing_stream) sticky_error = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  return unless_ruined(
      [&] { return standin::is_busy(stream) ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS; });
}

CUresult cuStreamSynchronize(CUstream stream) {
  standin::wait_for(stream);
  if (stream == CU_STREAM_LEGACY) default_stream_is_busy = false;
  return sticky_error;
}

bool standin_default_stream_is_busy() { return default_stream_is_busy; }

CUresult cuCtxSynchronize() { return sticky_error; }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
