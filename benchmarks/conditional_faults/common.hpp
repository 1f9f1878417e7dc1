// What the wrappers share. $CONDITIONAL_FAULT names the one fault that is on.
#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <algorithm>
#include <cstdint>

// NVIDIA's own function.
#define REAL(symbol)                                                                   \
  ([] {                                                                                \
    static const auto found = reinterpret_cast<decltype(&symbol)>(find_real(#symbol)); \
    return found;                                                                      \
  }())

// Opens a wrapper, and declares `real` and `on`. measure.py takes its list of faults from these.
#define FAULT(name, symbol) FAULT_OF_TYPE(name, symbol, decltype(symbol))
#define FAULT_OF_TYPE(name, symbol, Type)                               \
  static const auto real = reinterpret_cast<Type*>(find_real(#symbol)); \
  static const bool chosen = is_chosen(name);                           \
  const bool on = chosen && count_call()

void* find_real(const char* symbol);
bool is_chosen(const char* fault);

// These count into the file $CONDITIONAL_FAULT_TALLY, so that the counts survive a crash.
bool count_call();
void strike();
bool succeeded(cudaError_t error);

// For a fault that depends on the data: a kernel says when it has changed a result.
struct Witness {
  static constexpr unsigned slots = 1024;
  unsigned* calls;  // the latest calls that struck, and after them the total
  volatile unsigned* total_on_host;
  unsigned call;

  __device__ void strike() const {
    if (atomicExch(calls + call % slots, call) != call)
      *total_on_host = atomicAdd(calls + slots, 1) + 1;
  }
};
Witness new_witness();

// Device memory for one call, from a ring, because allocating would synchronise.
constexpr int scratch_bytes = 2048;
void* scratch();

// Keeps a fault's own allocations from spoiling a graph capture, which would be a second fault.
class RelaxedCapture {
 public:
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

// What a handle remembers of its earlier calls.
struct History {
  bool called = false;
  cudaStream_t stream = nullptr;
  bool tf32 = false;
  cublasOperation_t op = CUBLAS_OP_N;
  int m = 0, n = 0;
  cuComplex alpha{};
};
History& history_of(cublasHandle_t handle);

// A matrix of cuBLASLt, as `lines` rows or columns of `length` neighbouring entries.
struct Layout {
  cudaDataType type;
  bool plain;  // neither tiled nor an array of pointers
  int64_t length, lines, ld, batch, stride;
};
Layout layout_of(cublasLtMatrixLayout_t layout);

cudaStream_t stream_of(cublasHandle_t handle);
cudaStream_t stream_of(cusolverDnHandle_t handle);
bool scalars_on_host(cublasHandle_t handle);
int sm_count();

inline bool is_op(cublasOperation_t op) {
  return op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C;
}

inline bool is_uplo(cublasFillMode_t uplo) {
  return uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER;
}

// A fault that changes the sizes or replaces the call must leave illegal calls to the library.
inline bool is_legal_gemm(cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
                          int lda, int ldb, int ldc) {
  return is_op(transa) && is_op(transb) && m > 0 && n > 0 && k > 0 && ldc >= m &&
         lda >= (transa == CUBLAS_OP_N ? m : k) && ldb >= (transb == CUBLAS_OP_N ? k : n);
}

constexpr int block_size = 256;

template <class Body>
__global__ void for_each_kernel(int64_t count, Body body) {
  for (int64_t i = blockIdx.x * block_size + threadIdx.x; i < count; i += gridDim.x * block_size)
    body(i);
}

// Loading a kernel may synchronise and takes memory, so all are loaded with the first handle.
bool preload(const void* kernel);
template <class Body>
inline const bool preloaded = preload(reinterpret_cast<const void*>(&for_each_kernel<Body>));

// A count of `block_size` makes one full block, whose body may use __syncthreads.
template <class Body>
void for_each(cudaStream_t stream, int64_t count, Body body) {
  if (!preloaded<Body> || count <= 0) return;
  const auto blocks = static_cast<unsigned>(std::min<int64_t>((count - 1) / block_size + 1, 2048));
  for_each_kernel<<<blocks, block_size, 0, stream>>>(count, body);
  succeeded(cudaGetLastError());
}
