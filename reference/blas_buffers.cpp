// Most calls of OpenBLAS borrow a buffer from a pool that has one lock for all threads. LAPACK
// makes dozens of calls for a small matrix, so the lanes would queue for it. These two functions
// take the place of OpenBLAS's own, and let each thread keep the last buffer that it borrowed.
#include <dlfcn.h>

#include <utility>

namespace {

void* borrow_from_the_pool(int position) {
  static const auto borrow =
      reinterpret_cast<void* (*)(int)>(dlsym(RTLD_NEXT, "blas_memory_alloc"));
  return borrow(position);
}

void return_to_the_pool(void* buffer) {
  static const auto give = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "blas_memory_free"));
  if (buffer) give(buffer);
}

struct KeptBuffer {
  KeptBuffer() = default;
  KeptBuffer(const KeptBuffer&) = delete;
  KeptBuffer& operator=(const KeptBuffer&) = delete;
  ~KeptBuffer() { return_to_the_pool(std::exchange(buffer, nullptr)); }

  void* buffer = nullptr;
};

thread_local KeptBuffer kept;

}  // namespace

extern "C" void* blas_memory_alloc(int position) {
  return kept.buffer ? std::exchange(kept.buffer, nullptr) : borrow_from_the_pool(position);
}

extern "C" void blas_memory_free(void* buffer) {
  return_to_the_pool(std::exchange(kept.buffer, buffer));
}
