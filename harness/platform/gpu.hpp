// Memory and streams on the first visible GPU, through the driver API, which is the same for
// every toolkit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "harness/platform/driver.hpp"
#include "reference/type.hpp"

struct CUevent_st;
struct CUstream_st;

namespace cuconform {

// A driver call failed, as all do after an illegal address. Only a new process helps.
struct ContextLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The case needs more memory than it may have.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The case is within what it may have, and yet that is not there.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Memory { pinned, device };

inline constexpr Index bytes_of_a_hole = Index{1} << 30;

class GpuContext {
 public:
  explicit GpuContext(const Driver& driver);
  GpuContext(const GpuContext&) = delete;
  GpuContext& operator=(const GpuContext&) = delete;
  ~GpuContext();

  void use_in_this_thread() const;
  Index free_bytes() const;
  std::byte* allocate(Memory where, Index bytes) const;
  void release(Memory where, std::byte* block) const noexcept;

  // Of whole pages, with a gibibyte of addresses on either side that belong to no memory.
  std::span<std::byte> map_between_holes(Index bytes) const;
  void unmap(std::span<std::byte> pages) const noexcept;
  // A number that rises whenever any part of the process allocates GPU memory. Asking raises it
  // by 1.
  Index allocations_so_far() const;
  // Of the pool from which cudaMallocAsync takes.
  Index bytes_taken_from_the_pool() const;

  // A blocking stream waits for the default stream, and that for it.
  CUstream_st* new_stream(bool blocking = false) const;
  // Of a green context with a few of the GPU's multiprocessors. Null if the driver has none.
  CUstream_st* new_green_stream() const;
  void upload(std::byte* to, const std::byte* from, Index bytes, CUstream_st* stream) const;
  void download(std::byte* to, const std::byte* from, Index bytes, CUstream_st* stream) const;
  // Of rows that lie `pitch` bytes apart, and arrive side by side.
  void download_rows(std::byte* to, const std::byte* from, Index row_bytes, Index pitch, Index rows,
                     CUstream_st* stream) const;
  void copy(std::byte* to, const std::byte* from, Index bytes, CUstream_st* stream) const;
  void fill(std::byte* to, std::uint16_t pattern, Index bytes, CUstream_st* stream) const;
  void clear(std::byte* to, Index bytes, CUstream_st* stream) const;
  // One of the project's own kernels. The first call has the driver compile them.
  void launch(const char* kernel, const void* arguments, Index items, CUstream_st* stream) const;
  // Makes a graph of what `enqueue` gives the stream, and runs that. Returns the driver's error.
  std::string run_as_graph(CUstream_st* stream, const std::function<void()>& enqueue) const;
  // The stream waits for it. It must make no call of CUDA.
  void run_on_the_host(CUstream_st* stream, void (*function)(void*), void* argument) const;
  bool is_busy(CUstream_st* stream) const;
  void wait_for(CUstream_st* stream) const;
  void wait_for_every_stream() const;

  CUevent_st* new_event() const;
  void mark(CUevent_st* event, CUstream_st* stream) const;
  // Once the stream has finished.
  double seconds_between(CUevent_st* start, CUevent_st* stop) const;

 private:
  struct Api;
  std::unique_ptr<Api> api_;
};

// Memory that a lane keeps from case to case, because allocating stalls the other lanes.
class Buffer {
 public:
  static constexpr Index most_kept = Index{34} << 20;

  // Without a GPU it is ordinary host memory.
  Buffer(const GpuContext* gpu, Memory where) : block_(nullptr, {gpu, where}) {}

  // What it held before is lost.
  std::byte* reserve(Index bytes);
  void release_above(Index bytes);

 private:
  struct Release {
    const GpuContext* gpu;
    Memory where;
    void operator()(std::byte* block) const;
  };
  std::unique_ptr<std::byte, Release> block_;
  Index capacity_ = 0;
};

}  // namespace cuconform
