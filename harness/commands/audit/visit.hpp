// The auditor's side of one call of the program, which waits meanwhile.
#pragma once

#include "harness/commands/audit/judges.hpp"

namespace cuconform {

// Takes the socket over. Whatever happens, it lets the program go on.
void attend_to_a_call(int socket, Ledger& ledger, Judges& judges);

}  // namespace cuconform
