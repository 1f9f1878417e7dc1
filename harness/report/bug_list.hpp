// The `bugs` command.
#pragma once

#include <ostream>

#include "harness/toolkit/toolkit.hpp"
#include "harness/triage/known_bugs.hpp"

namespace cuconform {

// Where it was seen and fixed, its workaround and its sources, as names and values.
std::vector<std::pair<std::string, std::string>> facts_of(const KnownBug& bug);

// Every known bug, with what this toolkit's versions lead one to expect. Needs no GPU.
void list_bugs(const KnownBugs& known, const std::optional<Toolkit>& toolkit, bool as_json,
               std::ostream& out);

}  // namespace cuconform
