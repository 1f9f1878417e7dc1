#include <gtest/gtest.h>

#include <future>
#include <set>

extern "C" void* blas_memory_alloc(int position);
extern "C" void blas_memory_free(void* buffer);

namespace {

TEST(BlasBuffers, NoTwoBorrowersShareOne) {
  void* const kept = blas_memory_alloc(0);
  blas_memory_free(kept);
  void* const of_another_thread = std::async(std::launch::async, blas_memory_alloc, 0).get();
  void* const first = blas_memory_alloc(0);
  void* const second = blas_memory_alloc(0);
  EXPECT_EQ(first, kept);
  EXPECT_EQ((std::set{of_another_thread, first, second}).size(), 3);
  for (void* buffer : {of_another_thread, first, second}) blas_memory_free(buffer);
}

// A lane takes a new thread after each failure, and the pool is small.
TEST(BlasBuffers, AThreadThatEndsGivesItsBufferBack) {
  const auto borrow_once = [] {
    void* const buffer = blas_memory_alloc(0);
    blas_memory_free(buffer);
    return buffer;
  };
  std::set<void*> buffers;
  for (int i = 0; i < 100; ++i) buffers.insert(std::async(std::launch::async, borrow_once).get());
  EXPECT_LT(buffers.size(), 10);
}

}  // namespace
