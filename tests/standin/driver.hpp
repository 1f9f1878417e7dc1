// What the parts of the stand-in driver share.
#pragma once

#include <cuda.h>

#include <atomic>
#include <string>

#include "tests/standin/faults.hpp"

namespace standin {

inline std::size_t total_memory() {
  return std::stoull(variable("STANDIN_GPU_MEMORY", "4294967296"));
}

inline void* host_address(CUdeviceptr pointer) {
  return reinterpret_cast<void*>(pointer);  // NOLINT(performance-no-int-to-ptr)
}

inline std::atomic<CUresult> sticky_error = CUDA_SUCCESS;

// Once a context is ruined, nothing more is done in it.
template <class Work>
CUresult unless_ruined(Work work) {
  if (const CUresult error = sticky_error; error != CUDA_SUCCESS) return error;
  return work();
}

}  // namespace standin
