// Whether a library can be blamed for failing a case that no table holds.
#pragma once

#include "harness/model/cases/case.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// Its input becomes Inf in a narrow type. Such a case proves nothing, and can hang a GPU.
bool overflows_its_type(const CaseId& id);

// Why no library can be blamed for failing this case; empty if the host control passes it.
std::string objection_of_the_control(const CaseId& id, const StoredInput* stored);

// Drops the failures on which the control does no better, or hardly. A stray write always stays.
void consult_the_control(const CaseId& id, const StoredInput* stored, Outcome& outcome);

}  // namespace cuconform
