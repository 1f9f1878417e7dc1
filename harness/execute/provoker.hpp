#pragma once

#include <deque>
#include <mutex>

#include "harness/execute/lane.hpp"

namespace cuconform {

inline constexpr int provoking_threads = 12;

// What a thread runs in a round. State that threads share by mistake shows when they disagree: in
// size, in options, in type and in values.
CaseId case_like(const CaseId& id, Index thread, Index round);

// Carries out promise=thread_safe. Threads with handles, streams and memory of their own run the
// case and others like it at once, over and over, until one fails that passes by itself.
class Provoker {
 public:
  explicit Provoker(LaneSetup setup);

  // Safe from any thread. Throws only ContextLost.
  Outcome run(const CaseId& id, const StoredInput* stored, Budget budget);

 private:
  LaneSetup setup_;
  std::mutex in_use_;
  std::deque<Lane> lanes_;  // made when first needed, and kept, as handles take long to make
};

}  // namespace cuconform
