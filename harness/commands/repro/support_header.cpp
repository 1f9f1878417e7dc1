#include "harness/commands/repro/support_header.hpp"

namespace cuconform {

std::string_view support_header() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
  static constexpr std::string_view text =
#include "check_header.inc"
      ;
#pragma GCC diagnostic pop
  return text;
}

}  // namespace cuconform
