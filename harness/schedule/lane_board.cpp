#include "harness/schedule/lane_board.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "harness/model/errors.hpp"
#include "harness/platform/resources.hpp"

namespace cuconform {

LaneBoard::LaneBoard() : LaneBoard(memfd_create("lanes", MFD_CLOEXEC)) {}

LaneBoard::LaneBoard(int descriptor) : descriptor_(descriptor) {
  constexpr std::size_t bytes = most_lanes * sizeof(Slot);
  void* memory = ftruncate(descriptor, bytes) == 0
                     ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
  if (memory == MAP_FAILED)
    throw CannotRun(fmt::format("cannot share memory with a worker: {}", std::strerror(errno)));
  slots_ = static_cast<Slot*>(memory);
}

LaneBoard::~LaneBoard() {
  munmap(slots_, most_lanes * sizeof(Slot));
  close(descriptor_);
}

std::set<Index> LaneBoard::in_flight() const {
  std::set<Index> positions;
  for (int lane = 0; lane < most_lanes; ++lane)
    for (const auto& plus_one : slots_[lane].positions_plus_one) positions.insert(plus_one - 1);
  positions.erase(-1);
  return positions;
}

}  // namespace cuconform
