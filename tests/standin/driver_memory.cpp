// How the stand-in driver allocates and maps memory.
#include <sys/mman.h>

#include <map>
#include <mutex>

#include "tests/standin/driver.hpp"

using namespace standin;

namespace {

// Aligned as a real driver's, and no more zeroed than its.
void* aligned_block(std::size_t bytes) {
  void* block = nullptr;
  return posix_memalign(&block, 256, bytes) == 0 ? block : nullptr;
}

std::mutex heap_mutex;
std::map<CUdeviceptr, std::size_t> allocations;
std::size_t memory_in_use = 0;
std::atomic<unsigned long long> allocations_made = 0;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
  const std::scoped_lock lock(heap_mutex);
  *total = total_memory();
  *available = (*total - memory_in_use) >> 21 << 21;  // in whole pages
  return sticky_error;
}

CUresult cuMemAlloc_v2(CUdeviceptr* pointer, std::size_t bytes) {
  return unless_ruined([&] {
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    const std::scoped_lock lock(heap_mutex);
    void* block = bytes <= total_memory() - memory_in_use ? aligned_block(bytes) : nullptr;
    if (!block) return CUDA_ERROR_OUT_OF_MEMORY;
    *pointer = reinterpret_cast<CUdeviceptr>(block);
    allocations[*pointer] = bytes;
    memory_in_use += bytes;
    ++allocations_made;
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFree_v2(CUdeviceptr pointer) {
  return unless_ruined([&] {
    const std::scoped_lock lock(heap_mutex);
    const auto allocation = allocations.extract(pointer);
    if (!allocation) return pointer == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    memory_in_use -= allocation.mapped();
    std::free(host_address(pointer));
    return CUDA_SUCCESS;
  });
}

// Right only for the latest allocation.
CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute,
                               CUdeviceptr /*pointer*/) {
  if (attribute != CU_POINTER_ATTRIBUTE_BUFFER_ID) return CUDA_ERROR_NOT_SUPPORTED;
  *static_cast<unsigned long long*>(value) = allocations_made;
  return sticky_error;
}

CUresult cuMemGetAllocationGranularity(std::size_t* bytes, const CUmemAllocationProp* /*kind*/,
                                       CUmemAllocationGranularity_flags /*which*/) {
  *bytes = 65536;
  return sticky_error;
}

CUresult cuMemAddressReserve(CUdeviceptr* start, std::size_t bytes, std::size_t /*alignment*/,
                             CUdeviceptr /*wish*/, unsigned long long /*flags*/) {
  void* const pages = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *start = reinterpret_cast<CUdeviceptr>(pages);
  return pages == MAP_FAILED ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr start, std::size_t bytes) {
  return munmap(host_address(start), bytes) == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* /*memory*/, std::size_t /*bytes*/,
                     const CUmemAllocationProp* kind, unsigned long long /*flags*/) {
  const bool on_the_gpu = kind->type == CU_MEM_ALLOCATION_TYPE_PINNED &&
                          kind->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
  return on_the_gpu ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle /*memory*/) { return sticky_error; }

CUresult cuMemMap(CUdeviceptr /*start*/, std::size_t /*bytes*/, std::size_t /*offset*/,
                  CUmemGenericAllocationHandle /*memory*/, unsigned long long /*flags*/) {
  return sticky_error;
}

CUresult cuMemUnmap(CUdeviceptr /*start*/, std::size_t /*bytes*/) { return sticky_error; }

CUresult cuMemSetAccess(CUdeviceptr start, std::size_t bytes, const CUmemAccessDesc* access,
                        std::size_t /*count*/) {
  return access->flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE &&
                 mprotect(host_address(start), bytes, PROT_READ | PROT_WRITE) == 0
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAllocHost_v2(void** pointer, std::size_t bytes) {
  return unless_ruined([&] {
    *pointer = aligned_block(bytes);
    return *pointer ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
  });
}

CUresult cuMemFreeHost(void* pointer) {
  std::free(pointer);
  return sticky_error;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
