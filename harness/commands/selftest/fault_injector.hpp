// Faults in the host control's result, made from a case's record alone.
#pragma once

#include "harness/commands/selftest/device_judge.hpp"
#include "harness/model/cases/case_id.hpp"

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
  write_to_input,
  zeroed,
  off_by_one,
  term_dropped,
  tile_unwritten
};
inline constexpr std::array<std::string_view, 15> fault_names{
    "element-off",        "nan",
    "unwritten",          "last-member-skipped",
    "members-swapped",    "lower-precision",
    "conjugate-dropped",  "wrong-info",
    "write-past-the-end", "write-to-padding",
    "write-to-input",     "zeroed",
    "off-by-one",         "term-dropped",
    "tile-unwritten"};

struct InjectedFault {
  Fault fault;
  std::string where;                // "A(2,1)"
  std::string_view not_applicable;  // why it would break no contract; empty if it was planted
  bool caught = false;
  bool on_the_device_too = false;  // the project's own kernels had to catch it as well
};

// Whether an exemption's `where` holds this entry.
bool covers(const Matrix& where, Index i, Index j);
// Every term of its product counts, and yet the sum is small.
bool has_telescoping_sums(const Record& record);
// By the member's `info`.
bool reports_a_failure(ControlRun& run, Index member);

// The host control's right result, to be spoilt and judged again and again.
class FaultInjector {
 public:
  // Throws CannotRun if the record fails without a fault.
  FaultInjector(const Record& record, TestedDevice device);

  View result(std::size_t operand, Index member) {
    return run.image.view(run.after.data(), operand, member);
  }
  // Has the case's own checks judge the change that was just made, and takes it back.
  void judge(Fault fault, std::size_t operand, const std::string& where = "");
  // Takes back any change too.
  void skip(Fault fault, std::size_t operand, std::string_view reason);

  ControlRun run;
  std::vector<InjectedFault> injected;

 private:
  std::vector<std::byte> right_;
  std::optional<DeviceJudge> device_;  // if its checks pass the right result
};

// Plants each fault in turn, in every operand that can have it. Throws CannotRun if the record
// fails without a fault.
std::vector<InjectedFault> inject_faults(const Record& record, TestedDevice device);

}  // namespace cuconform
