#pragma once

#include "harness/commands/repro/reproducer.hpp"
#include "harness/commands/repro/source_text.hpp"
#include "harness/model/cases/record.hpp"

namespace cuconform {

struct CallSource {
  std::vector<Step> steps;  // all that it calls, handles and clean-ups too
  std::string handles;
  // From the first call to the last clean-up, with the operands back on the host.
  std::string calls;
  std::string listing;  // the same as plain C, without the clean-ups
};

// The operands are variables of their own names.
CallSource call_source(const Record& record, const ReproducerOptions& options,
                       VariableNames& names);

}  // namespace cuconform
