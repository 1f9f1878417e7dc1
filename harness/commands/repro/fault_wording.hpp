// A failure in the words of someone who does not know cuconform's checks.
#pragma once

#include "harness/model/cases/case_id.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// What the function does wrong, to follow its name: "overwrites the padding of A".
std::string fault_of(const CaseId& id, const Failure& failure);

// What the check demands, as a sentence. Throws std::logic_error if there are no words for it.
std::string demand_of(const Symbol& symbol, std::string_view check);

}  // namespace cuconform
