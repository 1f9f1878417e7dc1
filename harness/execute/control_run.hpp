// The host control of one case, in this process.
#pragma once

#include "harness/execute/image.hpp"

namespace cuconform {

// For a control whose operands lie in this block.
Image::AddressOfMember addresses_in(const Image& image, std::byte* block);

// Fills `before`, and leaves in `after` what LAPACK makes of it.
void run_control(const Record& record, const Image& image, std::byte* before, std::byte* after);
// On the inputs that `before` holds. Gives the seconds of the control alone.
double run_control_again(const Record& record, const Image& image, const std::byte* before,
                         std::byte* after);

struct ControlRun {
  explicit ControlRun(const Record& of);

  Evaluator evaluator(Index member);
  // As a lane would judge `after`.
  bool passes();
  // The name of the first; empty if all hold.
  std::string_view failed_check(Index member);

  // The first; null if all hold.
  const Precondition* broken_precondition(Index member);

  const Record& record;
  Image image;
  std::vector<std::byte> before;
  std::vector<std::byte> after;
};

}  // namespace cuconform
