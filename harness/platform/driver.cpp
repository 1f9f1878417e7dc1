#include "harness/platform/driver.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <cstdlib>

#include "harness/platform/nvml.hpp"
#include "harness/platform/problem.hpp"
#include "harness/platform/toolkit/shared_object.hpp"

namespace cuconform {
namespace {

template <class Function>
Function* driver_entry(const Driver& driver, const char* name) {
  if (void* entry = driver.symbol(name)) return reinterpret_cast<Function*>(entry);
  throw Unusable("driver-error", fmt::format("{} lacks {}.", driver.file().string(), name),
                 "Install the NVIDIA driver again.");
}

#define CUCONFORM_DRIVER_ENTRY(driver, name) driver_entry<decltype(name)>(driver, #name)

Problem no_visible_gpu() {
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    return {
        "no-gpu",
        fmt::format("The driver sees no GPU, with CUDA_VISIBLE_DEVICES set to \"{}\".", visible),
        "Unset the variable, or set it to a GPU that `nvidia-smi -L` lists."};
  return {"no-gpu", "The driver sees no GPU.",
          "Check that `nvidia-smi` lists one, and that the container or job was given it."};
}

Problem driver_problem(const Driver& driver, CUresult error) {
  const std::string file = driver.file();
  if (error == CUDA_ERROR_STUB_LIBRARY || driver.file().parent_path().filename() == "stubs")
    return {"stub-driver", fmt::format("{} is the toolkit's stub, not the driver.", file),
            "Take the stubs folder out of LD_LIBRARY_PATH and ld.so.conf, and remove any "
            "libcuda.so.1 that links to the stub."};
  switch (error) {
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_INVALID_DEVICE:
      return no_visible_gpu();
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return {"driver-mismatch",
              fmt::format("{} does not match the kernel's NVIDIA module (error 803).", file),
              "If that file is from a cuda-compat package, take its folder out of LD_LIBRARY_PATH "
              "and ld.so.conf. If the driver was just upgraded, reboot."};
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return {"compat-unsupported",
              fmt::format("{} is a forward-compatibility library, which this GPU does not allow "
                          "(error 804).",
                          file),
              "Upgrade the host's driver, or remove cuda-compat and use a toolkit that the "
              "installed driver supports."};
    default:
      return {"driver-error",
              fmt::format("The driver {} failed to start: {} ({}).", file, driver.error_name(error),
                          static_cast<int>(error)),
              "See what `nvidia-smi` and the kernel's log say."};
  }
}

void require_driver_success(const Driver& driver, CUresult result) {
  if (result != CUDA_SUCCESS) throw Unusable(driver_problem(driver, result));
}

Gpu describe_gpu(const Driver& driver, int ordinal) {
  const auto check = [&](CUresult result) { require_driver_success(driver, result); };
  const auto attribute = CUCONFORM_DRIVER_ENTRY(driver, cuDeviceGetAttribute);
  CUdevice device{};
  std::array<char, 256> name{};
  Gpu gpu;
  check(CUCONFORM_DRIVER_ENTRY(driver, cuDeviceGet)(&device, ordinal));
  check(CUCONFORM_DRIVER_ENTRY(driver, cuDeviceGetName)(name.data(), name.size() - 1, device));
  check(CUCONFORM_DRIVER_ENTRY(driver, cuDeviceTotalMem_v2)(&gpu.memory, device));
  check(attribute(&gpu.capability.major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  check(attribute(&gpu.capability.minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  check(attribute(&gpu.multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device));
  gpu.name = name.data();
  check(CUCONFORM_DRIVER_ENTRY(driver, cuDeviceGetPCIBusId)(name.data(), name.size() - 1, device));
  gpu.bus = name.data();
  return gpu;
}

}  // namespace

// The versioned name, because libcuda.so is often the toolkit's stub.
Driver::Driver() : handle_(dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL)) {
  if (!handle_)
    throw Unusable("no-driver", fmt::format("There is no NVIDIA driver: {}.", dlerror()),
                   "Install the driver, or give the container or job a GPU. Without one, "
                   "`--toolkit host` runs the host control.");
  require_driver_success(*this, CUCONFORM_DRIVER_ENTRY(*this, cuInit)(0));
  int count = 0;
  require_driver_success(*this, CUCONFORM_DRIVER_ENTRY(*this, cuDeviceGetCount)(&count));
  if (count == 0) throw Unusable(no_visible_gpu());
  for (int ordinal = 0; ordinal < count; ++ordinal) gpus_.push_back(describe_gpu(*this, ordinal));
}

void* Driver::symbol(const char* name) const { return dlsym(handle_, name); }

// The file's name comes first: under cuda-compat, NVML gives the kernel module's older version.
// Under WSL, or in a copy, the name has no version.
std::string Driver::version() const {
  const std::string name = file().filename();
  if (version_in_name(name, 2).value_or(Version{}).major < 100) return driver_version_by_nvml();
  return name.substr(name.find(".so.") + 4);
}

Version Driver::cuda_version() const {
  int number = 0;
  require_driver_success(*this, CUCONFORM_DRIVER_ENTRY(*this, cuDriverGetVersion)(&number));
  return Version::from_cuda_number(number);
}

std::filesystem::path Driver::file() const {
  const link_map* library = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  return std::filesystem::weakly_canonical(library->l_name);
}

std::string Driver::error_name(int error) const {
  const char* name = nullptr;
  CUCONFORM_DRIVER_ENTRY(*this, cuGetErrorName)(static_cast<CUresult>(error), &name);
  return name ? name : fmt::format("CUDA error {}", error);
}

#undef CUCONFORM_DRIVER_ENTRY

}  // namespace cuconform
