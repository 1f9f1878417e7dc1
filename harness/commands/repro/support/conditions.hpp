// What some faults need in order to show, as in harness/execute/conditions.
#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstdint>

#include "harness/commands/repro/support/program.hpp"

namespace cuconform::portable {

enum class Unmapped { nowhere, after_each_buffer, before_each_buffer };

inline Unmapped unmapped_pages = Unmapped::nowhere;
inline long alignment_of_operands = 1;         // in bytes, if they lie against unmapped pages
inline std::uint16_t workspace_fill = 0xFFF5;  // repeated

// So many bytes, with one end against a gibibyte of addresses that belong to no memory.
inline char* against_unmapped_pages(long bytes, long alignment, bool on_host) {
  constexpr long hole = 1L << 30;
  constexpr long page = 2L << 20;
  bytes = (bytes + alignment - 1) / alignment * alignment;
  const long size = (bytes + page - 1) / page * page;
  char* start = nullptr;
  if (on_host) {
    start = static_cast<char*>(
        mmap(nullptr, size + 2 * hole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    require(mprotect(start + hole, size, PROT_READ | PROT_WRITE), "mprotect", cannot_run);
  } else {
    const std::array<int, 8> pinned_on_gpu_0{1, 0, 1, 0};  // a CUmemAllocationProp
    const std::array<int, 3> gpu_0_reads_and_writes{1, 0, 3};
    long memory = 0;
    driver(cannot_run, "cuMemAddressReserve", &start, size + 2 * hole, 0L, 0L, 0L);
    driver(cannot_run, "cuMemCreate", &memory, size, pinned_on_gpu_0.data(), 0L);
    driver(cannot_run, "cuMemMap", start + hole, size, 0L, memory, 0L);
    driver(cannot_run, "cuMemSetAccess", start + hole, size, gpu_0_reads_and_writes.data(), 1L);
  }
  return start + hole + (unmapped_pages == Unmapped::after_each_buffer ? size - bytes : 0);
}

// True for ten seconds, unless the GPU's free memory falls by several pages after the first calls.
inline bool no_leak_has_shown(long attempt) {
  static const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  static long free_at_first = 0;
  long free_now = 0;
  long total = 0;
  driver(faulty, "cuMemGetInfo_v2", &free_now, &total);
  if (attempt <= 2) free_at_first = free_now;
  if (const long lost = free_at_first - free_now; lost > (6L << 20))
    expect("leak", std::to_string(attempt - 2) + " calls kept " + std::to_string(lost >> 10) +
                       " KiB of GPU memory");
  return checks_failed == 0 && std::chrono::steady_clock::now() < end;
}

template <class Status, class Handle, class Value>
Value setting_of(Status (*get)(Handle, Value*), Handle handle) {
  Value value{};
  require(get(handle, &value), "reading a setting of the handle", cannot_run);
  return value;
}

}  // namespace cuconform::portable
