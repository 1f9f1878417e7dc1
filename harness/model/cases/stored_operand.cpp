#include "harness/model/cases/stored_operand.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "harness/model/errors.hpp"

namespace cuconform {
namespace {

// A worker gets other things under the lower numbers.
constexpr int lowest_inherited_descriptor = 10;

[[noreturn]] void cannot_share_memory() {
  throw CannotRun(fmt::format("cannot hold a large input in memory: {}", std::strerror(errno)));
}

}  // namespace

PackedStack::PackedStack(Shape shape) : shape_(shape) {
  const int created = memfd_create("cuconform-input", MFD_CLOEXEC);
  if (created < 0 || ftruncate(created, std::ssize(bytes())) != 0) cannot_share_memory();
  map(created, PROT_READ | PROT_WRITE);
  close(created);
}

PackedStack::PackedStack(Shape shape, int inherited_descriptor) : shape_(shape) {
  map(inherited_descriptor, PROT_READ);
}

void PackedStack::map(int descriptor, int protection) {
  void* const start = mmap(nullptr, bytes().size(), protection, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) cannot_share_memory();
  start_ = static_cast<std::byte*>(start);
  descriptor_ = fcntl(descriptor, F_DUPFD, lowest_inherited_descriptor);
  if (descriptor_ < 0) cannot_share_memory();
}

PackedStack::~PackedStack() {
  munmap(start_, bytes().size());
  close(descriptor_);
}

std::span<std::byte> PackedStack::bytes() const {
  const auto [type, members, rows, cols] = shape_;
  return {start_, static_cast<std::size_t>(members * rows * cols * size_of(type))};
}

View PackedStack::view(Index member) const {
  const auto [type, members, rows, cols] = shape_;
  return {type, start_ + (members == 1 ? 0 : member) * rows * cols * size_of(type), rows, cols,
          rows};
}

}  // namespace cuconform
