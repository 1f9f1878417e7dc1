// Where NVIDIA's manual describes what a case tests.
#pragma once

#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// The heading of the symbol's own section; empty if none is known.
std::string heading_in_the_manual(const Symbol& symbol);

// Sentences in Markdown, with links. `needs_threads` is for a fault that shows only beside others.
std::string manual_references(const CaseId& id, bool needs_threads);

}  // namespace cuconform
