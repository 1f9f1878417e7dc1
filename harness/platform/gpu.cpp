#include "harness/platform/gpu.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include <bit>
#include <cstdlib>
#include <mutex>

#include "harness/model/cases/record.hpp"
#include "harness/model/errors.hpp"

namespace cuconform {
namespace {

CUdeviceptr device_address(const std::byte* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

// NOLINTNEXTLINE(clang-diagnostic-overlength-strings): GCC and Clang have no such limit
const char* const own_kernels =
#include "kernels.inc"
    ;

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define DRIVER_FUNCTION(name) decltype(&::name) name = find<decltype(&::name)>(#name)
// One that an old driver may lack.
#define LATER_FUNCTION(name) api_->find<decltype(&::name)>(#name)

struct GpuContext::Api {
  explicit Api(const Driver& of) : driver(of) {}

  const Driver& driver;
  CUcontext context = nullptr;
  std::mutex loading;
  CUmodule module = nullptr;
  std::map<std::string_view, CUfunction> kernels;

  template <class Pointer>
  Pointer find(const char* name) const {
    void* address = driver.symbol(name);
    if (!address) throw CannotRun(fmt::format("the driver lacks {}; update it", name));
    return reinterpret_cast<Pointer>(address);
  }
  void check(CUresult result) const {
    if (result != CUDA_SUCCESS) throw ContextLost(driver.error_name(result));
  }

  DRIVER_FUNCTION(cuDeviceGet);
  DRIVER_FUNCTION(cuDevicePrimaryCtxRetain);
  DRIVER_FUNCTION(cuCtxSetCurrent);
  DRIVER_FUNCTION(cuMemGetInfo_v2);
  DRIVER_FUNCTION(cuMemAlloc_v2);
  DRIVER_FUNCTION(cuMemFree_v2);
  DRIVER_FUNCTION(cuMemAllocHost_v2);
  DRIVER_FUNCTION(cuMemFreeHost);
  DRIVER_FUNCTION(cuMemcpyHtoDAsync_v2);
  DRIVER_FUNCTION(cuMemcpyDtoHAsync_v2);
  DRIVER_FUNCTION(cuMemcpy2DAsync_v2);
  DRIVER_FUNCTION(cuMemcpyDtoDAsync_v2);
  DRIVER_FUNCTION(cuMemsetD16Async);
  DRIVER_FUNCTION(cuMemsetD8Async);
  DRIVER_FUNCTION(cuModuleLoadData);
  DRIVER_FUNCTION(cuModuleGetFunction);
  DRIVER_FUNCTION(cuLaunchKernel);
  DRIVER_FUNCTION(cuStreamCreate);
  DRIVER_FUNCTION(cuStreamSynchronize);
  DRIVER_FUNCTION(cuStreamQuery);
  DRIVER_FUNCTION(cuCtxSynchronize);
  DRIVER_FUNCTION(cuEventCreate);
  DRIVER_FUNCTION(cuEventRecord);
  // The header gives this name to a later version, which only new drivers have.
  decltype(&cuEventElapsedTime) elapsed_time = find<decltype(elapsed_time)>("cuEventElapsedTime");

  void require(const char* name, std::string_view purpose) const {
    if (!driver.symbol(name))
      throw Unavailable(fmt::format("the driver is too old to {}", purpose));
  }

  CUfunction kernel_named(const char* name) {
    const std::scoped_lock lock(loading);
    if (const CUresult result = module ? CUDA_SUCCESS : cuModuleLoadData(&module, own_kernels)) {
      check(cuCtxSynchronize());
      throw CannotRun(fmt::format("the driver cannot compile cuconform's own kernels ({})",
                                  driver.error_name(result)));
    }
    CUfunction& kernel = kernels[name];
    if (!kernel) check(cuModuleGetFunction(&kernel, module, name));
    return kernel;
  }
};

GpuContext::GpuContext(const Driver& driver) : api_(std::make_unique<Api>(driver)) {
  CUdevice device = 0;
  api_->check(api_->cuDeviceGet(&device, 0));
  if (const CUresult result = api_->cuDevicePrimaryCtxRetain(&api_->context, device))
    throw CannotRun(fmt::format(
        "cannot create a context on the GPU ({}); check whether another process holds the GPU",
        driver.error_name(result)));
  use_in_this_thread();
}

GpuContext::~GpuContext() = default;

void GpuContext::use_in_this_thread() const { api_->check(api_->cuCtxSetCurrent(api_->context)); }

Index GpuContext::free_bytes() const {
  std::size_t available = 0;
  std::size_t total = 0;
  api_->check(api_->cuMemGetInfo_v2(&available, &total));
  return static_cast<Index>(available);
}

std::byte* GpuContext::allocate(Memory where, Index bytes) const {
  void* pinned = nullptr;
  CUdeviceptr device = 0;
  const CUresult result = where == Memory::pinned ? api_->cuMemAllocHost_v2(&pinned, bytes)
                                                  : api_->cuMemAlloc_v2(&device, bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    throw OutOfMemory(fmt::format("the driver could not allocate {} MiB", bytes >> 20));
  api_->check(result);
  return where == Memory::pinned ? static_cast<std::byte*>(pinned)
                                 : std::bit_cast<std::byte*>(device);
}

// A failure here shows again in the next driver call.
void GpuContext::release(Memory where, std::byte* block) const noexcept {
  if (where == Memory::pinned)
    api_->cuMemFreeHost(block);
  else
    api_->cuMemFree_v2(device_address(block));
}

std::span<std::byte> GpuContext::map_between_holes(Index bytes) const {
  api_->require("cuMemMap", "leave pages unmapped");
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  std::size_t page = 0;
  CUresult result =
      LATER_FUNCTION(cuMemGetAllocationGranularity)(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  if (result == CUDA_ERROR_NOT_SUPPORTED)
    throw Unavailable("the driver cannot leave pages unmapped on this GPU");
  api_->check(result);
  const std::size_t size = (bytes + page - 1) / page * page;
  CUmemGenericAllocationHandle memory = 0;
  result = LATER_FUNCTION(cuMemCreate)(&memory, size, &kind, 0);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    throw OutOfMemory(fmt::format("the driver could not allocate {} MiB", size >> 20));
  api_->check(result);
  CUdeviceptr start = 0;
  api_->check(LATER_FUNCTION(cuMemAddressReserve)(&start, size + 2 * bytes_of_a_hole, 0, 0, 0));
  start += bytes_of_a_hole;
  api_->check(LATER_FUNCTION(cuMemMap)(start, size, 0, memory, 0));
  api_->check(LATER_FUNCTION(cuMemRelease)(memory));  // the mapping keeps it
  api_->check(LATER_FUNCTION(cuMemSetAccess)(start, size, &access, 1));
  return {std::bit_cast<std::byte*>(start), size};
}

void GpuContext::unmap(std::span<std::byte> pages) const noexcept {
  const CUdeviceptr start = device_address(pages.data());
  reinterpret_cast<decltype(&cuMemUnmap)>(api_->driver.symbol("cuMemUnmap"))(start, pages.size());
  reinterpret_cast<decltype(&cuMemAddressFree)>(api_->driver.symbol("cuMemAddressFree"))(
      start - bytes_of_a_hole, pages.size() + 2 * bytes_of_a_hole);
}

// The driver numbers its allocations, and uses no number twice.
Index GpuContext::allocations_so_far() const {
  std::byte* const probe = allocate(Memory::device, 1);
  unsigned long long number = 0;
  const CUresult result = LATER_FUNCTION(cuPointerGetAttribute)(
      &number, CU_POINTER_ATTRIBUTE_BUFFER_ID, device_address(probe));
  release(Memory::device, probe);
  api_->check(result);
  return static_cast<Index>(number);
}

Index GpuContext::bytes_taken_from_the_pool() const {
  CUmemoryPool pool = nullptr;
  cuuint64_t bytes = 0;
  if (api_->driver.symbol("cuDeviceGetMemPool") &&
      LATER_FUNCTION(cuDeviceGetMemPool)(&pool, 0) == CUDA_SUCCESS)
    LATER_FUNCTION(cuMemPoolGetAttribute)(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &bytes);
  return static_cast<Index>(bytes);
}

CUstream GpuContext::new_stream(bool blocking) const {
  CUstream stream = nullptr;
  api_->check(api_->cuStreamCreate(&stream, blocking ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING));
  return stream;
}

CUstream GpuContext::new_green_stream() const {
  if (!api_->driver.symbol("cuGreenCtxStreamCreate")) return nullptr;
  CUdevResource all{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx context = nullptr;
  CUstream stream = nullptr;
  const bool made =
      LATER_FUNCTION(cuDeviceGetDevResource)(0, &all, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS &&
      LATER_FUNCTION(cuDevSmResourceSplitByCount)(&part, &parts, &all, nullptr, 0, 8) ==
          CUDA_SUCCESS &&
      LATER_FUNCTION(cuDevResourceGenerateDesc)(&description, &part, 1) == CUDA_SUCCESS &&
      LATER_FUNCTION(cuGreenCtxCreate)(&context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM) ==
          CUDA_SUCCESS &&
      LATER_FUNCTION(cuGreenCtxStreamCreate)(&stream, context, CU_STREAM_NON_BLOCKING, 0) ==
          CUDA_SUCCESS;
  return made ? stream : nullptr;
}

void GpuContext::upload(std::byte* to, const std::byte* from, Index bytes, CUstream stream) const {
  api_->check(api_->cuMemcpyHtoDAsync_v2(device_address(to), from, bytes, stream));
}

void GpuContext::download(std::byte* to, const std::byte* from, Index bytes,
                          CUstream stream) const {
  api_->check(api_->cuMemcpyDtoHAsync_v2(to, device_address(from), bytes, stream));
}

void GpuContext::download_rows(std::byte* to, const std::byte* from, Index row_bytes, Index pitch,
                               Index rows, CUstream stream) const {
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = device_address(from);
  copy.srcPitch = pitch;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = to;
  copy.dstPitch = copy.WidthInBytes = row_bytes;
  copy.Height = rows;
  api_->check(api_->cuMemcpy2DAsync_v2(&copy, stream));
}

void GpuContext::copy(std::byte* to, const std::byte* from, Index bytes, CUstream stream) const {
  api_->check(api_->cuMemcpyDtoDAsync_v2(device_address(to), device_address(from), bytes, stream));
}

void GpuContext::fill(std::byte* to, std::uint16_t pattern, Index bytes, CUstream stream) const {
  api_->check(api_->cuMemsetD16Async(device_address(to), pattern, bytes / 2, stream));
}

void GpuContext::clear(std::byte* to, Index bytes, CUstream stream) const {
  api_->check(api_->cuMemsetD8Async(device_address(to), 0, bytes, stream));
}

void GpuContext::launch(const char* kernel, const void* arguments, Index items,
                        CUstream stream) const {
  constexpr Index threads = 256;
  std::array<void*, 2> parameters{const_cast<void*>(arguments), &items};
  api_->check(api_->cuLaunchKernel(api_->kernel_named(kernel), (items + threads - 1) / threads, 1,
                                   1, threads, 1, 1, 0, stream, parameters.data(), nullptr));
}

std::string GpuContext::run_as_graph(CUstream stream, const std::function<void()>& enqueue) const {
  api_->require("cuGraphInstantiateWithFlags", "run a captured graph");
  CUgraph graph = nullptr;
  CUgraphExec program = nullptr;
  api_->check(LATER_FUNCTION(cuStreamBeginCapture_v2)(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  enqueue();
  CUresult result = LATER_FUNCTION(cuStreamEndCapture)(stream, &graph);
  if (result == CUDA_SUCCESS)
    result = LATER_FUNCTION(cuGraphInstantiateWithFlags)(&program, graph, 0);
  if (result == CUDA_SUCCESS) result = LATER_FUNCTION(cuGraphLaunch)(program, stream);
  wait_for(stream);
  if (program) LATER_FUNCTION(cuGraphExecDestroy)(program);
  if (graph) LATER_FUNCTION(cuGraphDestroy)(graph);
  return result == CUDA_SUCCESS ? "" : api_->driver.error_name(result);
}

void GpuContext::run_on_the_host(CUstream stream, void (*function)(void*), void* argument) const {
  api_->require("cuLaunchHostFunc", "block a stream");
  api_->check(LATER_FUNCTION(cuLaunchHostFunc)(stream, function, argument));
}

bool GpuContext::is_busy(CUstream stream) const {
  const CUresult result = api_->cuStreamQuery(stream);
  if (result != CUDA_ERROR_NOT_READY) api_->check(result);
  return result == CUDA_ERROR_NOT_READY;
}

void GpuContext::wait_for(CUstream stream) const { api_->check(api_->cuStreamSynchronize(stream)); }

void GpuContext::wait_for_every_stream() const { api_->check(api_->cuCtxSynchronize()); }

CUevent GpuContext::new_event() const {
  CUevent event = nullptr;
  api_->check(api_->cuEventCreate(&event, CU_EVENT_DEFAULT));
  return event;
}

void GpuContext::mark(CUevent event, CUstream stream) const {
  api_->check(api_->cuEventRecord(event, stream));
}

double GpuContext::seconds_between(CUevent start, CUevent stop) const {
  float milliseconds = 0;
  api_->check(api_->elapsed_time(&milliseconds, start, stop));
  return milliseconds / 1e3;
}

void Buffer::Release::operator()(std::byte* block) const {
  if (gpu)
    gpu->release(where, block);
  else
    std::free(block);
}

std::byte* Buffer::reserve(Index bytes) {
  if (bytes <= capacity_) return block_.get();
  release_above(0);
  // Doubling keeps a sweep over rising sizes from allocating in every case.
  const auto doubled = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(bytes)));
  const Index capacity = std::max(bytes, std::min(doubled, most_kept));
  const Release& kind = block_.get_deleter();
  // Aligned as on a GPU, since the order in which OpenBLAS sums may depend on the address.
  constexpr Index alignment = 256;
  block_.reset(kind.gpu ? kind.gpu->allocate(kind.where, capacity)
                        : static_cast<std::byte*>(std::aligned_alloc(
                              alignment, (capacity + alignment - 1) / alignment * alignment)));
  if (!block_) throw std::bad_alloc();
  capacity_ = capacity;
  return block_.get();
}

void Buffer::release_above(Index bytes) {
  if (capacity_ <= bytes) return;
  block_.reset();
  capacity_ = 0;
}

}  // namespace cuconform
