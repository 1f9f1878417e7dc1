#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/version.hpp"

namespace cuconform {

struct Gpu {
  std::string name;
  Version capability;
  std::size_t memory = 0;  // bytes
  std::string bus;         // "0000:3B:00.0"
  int multiprocessors = 0;
};

// The NVIDIA driver, initialised. A process that has made one cannot use CUDA after a fork.
class Driver {
 public:
  Driver();  // CannotRun unless there is a working driver with a visible GPU

  void* symbol(const char* name) const;  // null if this driver lacks it
  std::string version() const;           // "580.178.04"
  Version cuda_version() const;          // the newest release that it was made for
  std::filesystem::path file() const;    // the libcuda really loaded
  const std::vector<Gpu>& gpus() const { return gpus_; }
  std::string error_name(int error) const;  // "CUDA_ERROR_ILLEGAL_ADDRESS"

 private:
  void* handle_;
  std::vector<Gpu> gpus_;
};

}  // namespace cuconform
