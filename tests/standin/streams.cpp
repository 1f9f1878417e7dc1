#include "tests/standin/streams.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace standin {
namespace {

struct Streams {
  std::mutex mutex;
  std::condition_variable one_is_idle;
  std::map<CUstream_st*, std::deque<std::function<void()>>> busy;
  std::atomic<int> busy_count = 0;  // so that idle streams need no lock
};

// Never destroyed, since a stream's thread may outlive main.
Streams& streams() {
  static auto* const all = new Streams;
  return *all;
}

void work_off(CUstream_st* stream) {
  Streams& all = streams();
  std::unique_lock lock(all.mutex);
  for (auto& queue = all.busy.at(stream); !queue.empty(); queue.pop_front()) {
    const auto& work = queue.front();
    lock.unlock();
    work();
    lock.lock();
  }
  all.busy.erase(stream);
  --all.busy_count;
  all.one_is_idle.notify_all();
}

}  // namespace

void enqueue(CUstream_st* stream, const std::function<void()>& work) {
  if (Streams& all = streams(); all.busy_count > 0) {
    const std::scoped_lock lock(all.mutex);
    if (const auto queue = all.busy.find(stream); queue != all.busy.end()) {
      queue->second.push_back(work);
      return;
    }
  }
  work();
}

void enqueue_slow(CUstream_st* stream, std::function<void()> work) {
  Streams& all = streams();
  const std::scoped_lock lock(all.mutex);
  const auto [queue, was_idle] = all.busy.try_emplace(stream);
  queue->second.push_back(std::move(work));
  if (!was_idle) return;
  ++all.busy_count;
  std::thread(work_off, stream).detach();
}

bool is_busy(CUstream_st* stream) {
  const std::scoped_lock lock(streams().mutex);
  return streams().busy.contains(stream);
}

void wait_for(CUstream_st* stream) {
  Streams& all = streams();
  if (all.busy_count == 0) return;
  std::unique_lock lock(all.mutex);
  all.one_is_idle.wait(lock, [&] { return !all.busy.contains(stream); });
}

}  // namespace standin
