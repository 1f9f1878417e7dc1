#include "harness/execute/budget.hpp"

#include <fmt/format.h>

#include "harness/execute/spread.hpp"

namespace cuconform {
namespace {

// The checks keep about this many copies of one member's operands, in double precision.
constexpr double copies_for_checks = 8;

}  // namespace

double bytes_for_host_checks(const Record& record) {
  double bytes = 2 * Image::estimate_bytes(record);
  for (const OperandRecord& operand : record.operands)
    bytes += copies_for_checks * (is_complex(operand.type) ? 16 : 8) *
             static_cast<double>(operand.rows) * static_cast<double>(operand.cols);
  return bytes;
}

void require_memory(std::string_view kind, double needed, double allowed) {
  if (needed > allowed)
    throw TooLarge(fmt::format("needs {:.0f} MiB of {} memory, but may use only {:.0f} MiB",
                               needed / (1 << 20), kind, allowed / (1 << 20)));
}

void require_budget(const Record& record, Budget budget, bool on_gpu) {
  require_memory("host", bytes_for_host_checks(record), budget.host);
  double device = Image::estimate_bytes(record);
  for (const OperandRecord& operand : record.operands)
    if (on_gpu && !operand.on_host) device += Spread::estimate_bytes(operand);
  require_memory("GPU", device, budget.device);
}

}  // namespace cuconform
