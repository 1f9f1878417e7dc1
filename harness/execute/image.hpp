// Where a case's operands lie in one block of memory, and the poison between them.
#pragma once

#include <optional>
#include <string>

#include "harness/model/cases/record.hpp"

namespace cuconform {

// Repeated, it is a negative integer, and NaN in every floating-point type (in every other entry
// of 8 bits). In double precision it signals, so that even adding zero to it shows.
inline constexpr std::uint16_t poison = 0xFFF5;

// Of an even number of bytes.
void fill_with_poison(std::byte* block, Index bytes);

inline constexpr Index allocation_alignment = 256;  // as from cudaMalloc

constexpr Index round_up(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

class Image {
 public:
  explicit Image(const Record& record);
  // A close bound on bytes() that cannot overflow, to be held against the budget first.
  static double estimate_bytes(const Record& record);

  Index bytes() const { return bytes_; }
  // The operands on the device come first.
  Index device_bytes() const { return device_bytes_; }

  // Where the library will find it.
  using AddressOfMember = std::function<std::byte*(std::size_t operand, Index member)>;
  // Poison everywhere, then the inputs and the arrays of pointers.
  void fill(std::byte* block, const AddressOfMember& address_of) const;
  // The same for one operand and its guards.
  void fill(std::byte* block, std::size_t operand, const AddressOfMember& address_of) const;
  // Only the array of pointers to the members of a scattered operand.
  void fill_pointers(std::byte* block, std::size_t operand,
                     const AddressOfMember& address_of) const;

  struct Placement {
    std::size_t operand;
    Index begin;  // of its guard
    Index data;
    Index stride;  // in bytes
    Index extent;  // of all members, in bytes
    Index pointers;
    Index end;
  };
  const Placement& placement(std::size_t operand) const { return placements_[operand]; }
  Index member_offset(std::size_t operand, Index member) const;
  View view(std::byte* block, std::size_t operand, Index member) const;
  Index pointers_offset(std::size_t operand) const { return placements_[operand].pointers; }
  // In elements.
  Index member_stride(std::size_t operand) const {
    return placements_[operand].stride / size_of(record_.operands[operand].type);
  }
  std::string hash_inputs(std::byte* block) const;
  // Of what the routine is to write, but for scratch space.
  std::uint64_t hash_outputs(const std::byte* block) const;

  bool is_untouched(const std::byte* before, const std::byte* after, std::size_t operand,
                    Index member) const;

  // Its name; empty if there is none.
  std::string_view first_result_that_differs(const std::byte* one, const std::byte* other) const;

  struct StrayWrite {
    std::string_view check;
    std::string symptom;  // "padding-of-A"
    std::string message;
  };
  // The changes to memory that the call had no right to write: the first in each region of each
  // operand, so that a known one hides no other.
  std::vector<StrayWrite> find_stray_writes(const std::byte* before, const std::byte* after) const;

 private:
  void place(std::size_t operand);
  std::uint64_t hash_parts(const std::byte* block, Part (*part_of)(const OperandRecord&)) const;
  enum class Region { before, past, padding, inside, pointers };
  void for_each_illegal_change(const Placement& place, const std::byte* before,
                               const std::byte* after,
                               const std::function<void(Index offset)>& visit) const;
  Region region_of(const Placement& place, Index offset) const;
  StrayWrite describe(const Placement& place, Index offset) const;

  const Record& record_;
  std::vector<Placement> placements_;
  Index bytes_ = 0;
  Index device_bytes_ = 0;
};

}  // namespace cuconform
