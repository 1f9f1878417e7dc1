#pragma once

#include <array>
#include <atomic>
#include <set>

#include "reference/type.hpp"

namespace cuconform {

// Which cases each lane is at, in memory that a worker shares with its supervisor. It costs a case
// no message, and can still be read once the worker has died.
class LaneBoard {
 public:
  // An empty one. Throws CannotRun.
  LaneBoard();
  // The one behind this descriptor.
  explicit LaneBoard(int descriptor);
  LaneBoard(const LaneBoard&) = delete;
  LaneBoard& operator=(const LaneBoard&) = delete;
  ~LaneBoard();

  int descriptor() const { return descriptor_; }
  static constexpr std::size_t most_on_a_lane = 32;
  void start(int lane, Index position, std::size_t nth = 0) {
    slots_[lane].positions_plus_one.at(nth) = position + 1;
  }
  void stop(int lane, std::size_t nth = 0) { slots_[lane].positions_plus_one.at(nth) = 0; }
  std::set<Index> in_flight() const;

 private:
  struct alignas(64) Slot {  // a cache line of its own
    std::array<std::atomic<Index>, most_on_a_lane> positions_plus_one;
  };
  int descriptor_;
  Slot* slots_ = nullptr;
};

}  // namespace cuconform
