#pragma once

#include "harness/execute/caller.hpp"
#include "harness/execute/spread.hpp"

namespace cuconform {

// Where a case's operands lie while its calls are made.
struct Caller::Staged {
  const Record& record;
  const Image& image;
  std::byte* before;
  std::byte* after;
  std::byte* device;
  double budget;
  std::map<std::size_t, Spread> spreads;
  const std::byte* inputs = nullptr;  // on the device, if they were made there
  std::optional<Workspaces::Tail> tail;
  const GuardPages* pages = nullptr;

  Image::AddressOfMember address_of() {
    return [this](std::size_t operand, Index member) {
      if (record.operands[operand].span) return spreads.at(operand).address_of(member);
      std::byte* const address = (record.operands[operand].on_host ? after : device) +
                                 image.member_offset(operand, member);
      return pages ? pages->moved(address) : address;
    };
  }
};

}  // namespace cuconform
