#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace cuconform {

// Calls `work` with each number below `count`, on at most so many threads. If several calls throw,
// the error is that of the lowest number, as it would be in a plain loop.
template <class Work>
void for_each_in_parallel(std::size_t count, std::size_t most_threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto take_work = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        errors[i] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::future<void>> threads(std::min(count, most_threads));
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, take_work);
  for (std::future<void>& thread : threads) thread.get();
  for (const std::exception_ptr& error : errors)
    if (error) std::rethrow_exception(error);
}

}  // namespace cuconform
