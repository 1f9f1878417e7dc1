// The counts, the faults' own resources, and the wrappers that only see handles being created.

#include "common.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace {

// measure.py reads this layout.
struct Tally {
  std::atomic<uint64_t> calls, strikes, errors, striking_processes;
};

constexpr unsigned scratch_slots = 512;
char* scratch_ring;
unsigned* witnessed_calls;
alignas(4096) unsigned witnessed_page[1024];
unsigned* witnessed_page_on_device;

std::mutex histories_mutex;
std::map<cublasHandle_t, History> histories;

const char* chosen_fault() {
  static const char* const name = std::getenv("CONDITIONAL_FAULT");
  return name ? name : "";
}

Tally& tally() {
  static Tally* const shared = [] {
    const char* path = std::getenv("CONDITIONAL_FAULT_TALLY");
    const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) return new Tally{};
    void* mapped = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapped == MAP_FAILED ? new Tally{} : static_cast<Tally*>(mapped);
  }();
  return *shared;
}

// Without waiting for the GPU, so the strikes of a process's last calls may go uncounted.
void collect_witnessed_strikes() {
  static std::atomic<unsigned> collected;
  const unsigned total = *static_cast<volatile unsigned*>(witnessed_page);
  unsigned before = collected;
  if (total > before && collected.compare_exchange_strong(before, total))
    tally().strikes += total - before;
}

std::vector<const void*>& kernels() {
  static std::vector<const void*> all;
  return all;
}

template <class Value>
Value attribute(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t which) {
  Value value{};
  size_t written = 0;
  REAL(cublasLtMatrixLayoutGetAttribute)(layout, which, &value, sizeof value, &written);
  return value;
}

void prepare() {
  static std::once_flag once;
  if (!*chosen_fault()) return;
  std::call_once(once, [] {
    const RelaxedCapture relaxed;
    if (!succeeded(cudaMalloc(&scratch_ring, scratch_slots * scratch_bytes))) return;
    const size_t bytes = (Witness::slots + 1) * sizeof(unsigned);
    succeeded(cudaMalloc(&witnessed_calls, bytes));
    succeeded(cudaMemsetAsync(witnessed_calls, 0, bytes, cudaStreamPerThread));
    succeeded(cudaStreamSynchronize(cudaStreamPerThread));
    if (succeeded(cudaHostRegister(witnessed_page, sizeof witnessed_page,
                                   cudaHostRegisterMapped | cudaHostRegisterPortable)))
      succeeded(cudaHostGetDevicePointer(&witnessed_page_on_device, witnessed_page, 0));
    cudaFuncAttributes ignored;
    for (const void* kernel : kernels()) succeeded(cudaFuncGetAttributes(&ignored, kernel));
    std::atexit(collect_witnessed_strikes);
  });
}

}  // namespace

void* find_real(const char* symbol) {
  const std::string name = symbol;
  const char* file = name.rfind("cusolver", 0) == 0   ? "libcusolver.so.real"
                     : name.rfind("cublasLt", 0) == 0 ? "libcublasLt.so.real"
                                                      : "libcublas.so.real";
  void* library = dlopen(file, RTLD_NOW | RTLD_NOLOAD);
  if (void* function = library ? dlsym(library, symbol) : nullptr) return function;
  ++tally().errors;
  std::fprintf(stderr, "conditional faults: %s has no %s\n", file, symbol);
  std::abort();
}

bool is_chosen(const char* fault) { return std::strcmp(fault, chosen_fault()) == 0; }

bool count_call() {
  ++tally().calls;
  collect_witnessed_strikes();
  return true;
}

void strike() {
  static std::atomic<bool> struck;
  if (!struck.exchange(true)) ++tally().striking_processes;
  ++tally().strikes;
}

bool succeeded(cudaError_t error) {
  if (error == cudaSuccess) return true;
  cudaGetLastError();
  if (tally().errors++ == 0)
    std::fprintf(stderr, "conditional faults: %s\n", cudaGetErrorName(error));
  return false;
}

Witness new_witness() {
  static std::atomic<unsigned> calls;
  // A count that is lost is better than a kernel that crashes.
  unsigned* total =
      witnessed_page_on_device ? witnessed_page_on_device : static_cast<unsigned*>(scratch());
  return {witnessed_calls, total, ++calls};
}

void* scratch() {
  static std::atomic<unsigned> next;
  return scratch_ring + next++ % scratch_slots * scratch_bytes;
}

bool preload(const void* kernel) {
  kernels().push_back(kernel);
  return true;
}

History& history_of(cublasHandle_t handle) {
  const std::scoped_lock lock(histories_mutex);
  return histories[handle];
}

cudaStream_t stream_of(cublasHandle_t handle) {
  cudaStream_t stream = nullptr;
  REAL(cublasGetStream_v2)(handle, &stream);
  return stream;
}

cudaStream_t stream_of(cusolverDnHandle_t handle) {
  cudaStream_t stream = nullptr;
  REAL(cusolverDnGetStream)(handle, &stream);
  return stream;
}

bool scalars_on_host(cublasHandle_t handle) {
  cublasPointerMode_t mode = CUBLAS_POINTER_MODE_DEVICE;
  REAL(cublasGetPointerMode_v2)(handle, &mode);
  return mode == CUBLAS_POINTER_MODE_HOST;
}

Layout layout_of(cublasLtMatrixLayout_t layout) {
  const auto order = attribute<int32_t>(layout, CUBLASLT_MATRIX_LAYOUT_ORDER);
  const auto rows = attribute<int64_t>(layout, CUBLASLT_MATRIX_LAYOUT_ROWS);
  const auto columns = attribute<int64_t>(layout, CUBLASLT_MATRIX_LAYOUT_COLS);
  const bool by_rows = order == CUBLASLT_ORDER_ROW;
  return {static_cast<cudaDataType>(attribute<uint32_t>(layout, CUBLASLT_MATRIX_LAYOUT_TYPE)),
          (by_rows || order == CUBLASLT_ORDER_COL) &&
              attribute<uint32_t>(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_MODE) ==
                  CUBLASLT_BATCH_MODE_STRIDED,
          by_rows ? columns : rows,
          by_rows ? rows : columns,
          attribute<int64_t>(layout, CUBLASLT_MATRIX_LAYOUT_LD),
          attribute<int32_t>(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT),
          attribute<int64_t>(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)};
}

int sm_count() {
  static const int count = [] {
    int device = 0, sms = 0;
    succeeded(cudaGetDevice(&device));
    succeeded(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    return sms;
  }();
  return count;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  const auto status = REAL(cublasCreate_v2)(handle);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  prepare();
  history_of(*handle) = {};  // it may have the address of a destroyed handle
  return status;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  const auto status = REAL(cublasLtCreate)(handle);
  if (status == CUBLAS_STATUS_SUCCESS) prepare();
  return status;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  const auto status = REAL(cusolverDnCreate)(handle);
  if (status == CUSOLVER_STATUS_SUCCESS) prepare();
  return status;
}
