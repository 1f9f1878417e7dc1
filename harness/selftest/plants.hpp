// Faults in the host control's result, made from a case's record alone.
#pragma once

#include "harness/cases/case_id.hpp"

namespace cuconform {

enum class Fault {
  element_off,
  nan,
  unwritten,
  last_member_skipped,
  members_swapped,
  lower_precision,
  conjugate_dropped,
  wrong_info,
  write_past_the_end,
  write_to_padding,
  write_to_input
};
inline constexpr std::array<std::string_view, 11> fault_names{
    "element-off",        "nan",
    "unwritten",          "last-member-skipped",
    "members-swapped",    "lower-precision",
    "conjugate-dropped",  "wrong-info",
    "write-past-the-end", "write-to-padding",
    "write-to-input"};

struct Planting {
  Fault fault;
  std::string where;                // "A(2,1)"
  std::string_view not_applicable;  // why it would break no contract; empty if it was planted
  bool caught = false;
};

// Plants each fault in turn, in every operand that can have it, and has the case's own checks
// judge. Throws CannotRun if the case fails without a fault.
std::vector<Planting> plant_faults(const CaseId& id);

}  // namespace cuconform
