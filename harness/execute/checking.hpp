#pragma once

#include "harness/execute/image.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// Of one member's operands before and after the calls. It refers to all that it is given.
Evaluator evaluator_of(const Record& record, const Image& image, std::byte* before,
                       std::byte* after, Index member);

// Keeps the one that is nearest its limit.
void note_pass(std::string_view check, const Score& result, Outcome& outcome);

// The changes to memory that the calls had no right to make.
std::vector<Failure> check_guards(const Image& image, const std::byte* before,
                                  const std::byte* after);

// Applies the record's checks to every member, and adds what they find to `outcome`.
// `first_member` is the number that the case id gives the batch's first member. A member that
// fails does not count if it is `excused`.
void check_members(const Record& record, const Image& image, std::byte* before, std::byte* after,
                   Index first_member, Outcome& outcome,
                   const std::function<bool(Index member)>& excused = nullptr);

}  // namespace cuconform
