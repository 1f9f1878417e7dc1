#pragma once

#include "harness/device/image.hpp"
#include "harness/triage/outcome.hpp"

namespace cuconform {

// Applies the record's checks to every member, and adds what they find to `outcome`.
// `first_member` is the number that the case id gives the batch's first member.
void check_members(const Record& record, const Image& image, std::byte* before, std::byte* after,
                   Index first_member, Outcome& outcome);

}  // namespace cuconform
