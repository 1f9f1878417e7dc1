// The kernels' entry points on a GPU. Clang compiles this without any of CUDA's headers.
#pragma clang force_cuda_host_device begin
#include "reference/kernels/kernels.hpp"
#pragma clang force_cuda_host_device end

#define ENTRY_POINT(Name)                                                                      \
  extern "C" __attribute__((global, flatten, launch_bounds(256))) void cuconform_##Name(       \
      const cuconform::kernels::Name work, const long items) {                                 \
    const long threads = __nvvm_read_ptx_sreg_ntid_x();                                        \
    const long item = __nvvm_read_ptx_sreg_ctaid_x() * threads + __nvvm_read_ptx_sreg_tid_x(); \
    if (item < items) work(item);                                                              \
  }

FOR_EACH_KERNEL(ENTRY_POINT)
