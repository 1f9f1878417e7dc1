#pragma once

#include <algorithm>
#include <future>
#include <vector>

namespace cuconform {

// Calls `work` with each number below `count`, on at most so many threads. If several calls throw,
// the error is that of the lowest number, as it would be in a plain loop.
template <class Work>
void for_each_in_parallel(std::size_t count, std::size_t most_threads, const Work& work) {
  const std::size_t threads = std::min(count, most_threads);
  std::vector<std::future<void>> parts(threads);
  for (std::size_t part = 0; part < threads; ++part)
    parts[part] = std::async(std::launch::async, [&work, first = count * part / threads,
                                                  end = count * (part + 1) / threads] {
      for (std::size_t i = first; i < end; ++i) work(i);
    });
  for (std::future<void>& part : parts) part.get();
}

}  // namespace cuconform
