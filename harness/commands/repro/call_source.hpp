#pragma once

#include <map>

#include "harness/commands/repro/reproducer.hpp"
#include "harness/commands/repro/source_text.hpp"
#include "harness/model/cases/record.hpp"

namespace cuconform {

struct CallSource {
  std::vector<Step> steps;  // all that it calls, handles and clean-ups too
  std::string handles;
  std::map<const HandleKind*, std::string> handle_names;
  // From the first call to the last clean-up, with the operands back on the host.
  std::string calls;
  std::string listing;  // the same as plain C, without the clean-ups
};

// The operands are variables of their own names. The result has the handles, steps and listing of
// the `earlier` calls too.
CallSource call_source(const Record& record, const ReproducerOptions& options, VariableNames& names,
                       CallSource earlier);

}  // namespace cuconform
