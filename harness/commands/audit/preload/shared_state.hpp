#pragma once

#include <pthread.h>

#include <mutex>

namespace cuconform::preload {

// The one lock of the library. Nobody waits for anything while holding it, so a fork can take it.
inline std::mutex& state_lock() {
  static std::mutex lock;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { lock.lock(); }, [] { lock.unlock(); }, [] { lock.unlock(); });
  return lock;
}

// It is never destroyed, because a program's own destructors still call the libraries.
template <class State>
State& lasting() {
  static auto* const state = new State;
  return *state;
}

}  // namespace cuconform::preload
