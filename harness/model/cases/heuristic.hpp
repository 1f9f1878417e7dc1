// How to ask a library which kernels it would choose for a case.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "harness/model/cases/case_id.hpp"
#include "harness/model/offer.hpp"

namespace cuconform {

struct Record;

struct Heuristic {
  std::string_view family;
  // The axis that takes the offer with that number, from 1, and passes it as Workspace::offer().
  std::string_view rank;
  // From the bytes of one entry of the heuristic's list. `symbol` looks in the routine's library.
  Offer (*describe)(const CaseId&, const Record&, std::span<const std::byte> entry,
                    const std::function<void*(const char*)>& symbol);
  Fit (*fit)(const CaseId&, const Offer&);
  // Cases of nearly the same shape that fit the kernel in the other ways.
  std::vector<CaseId> (*neighbours)(const CaseId&, const Offer&);
};

// An object of this type at namespace scope registers a heuristic.
struct HeuristicRegistration {
  explicit HeuristicRegistration(Heuristic heuristic);
};

// Null if the symbol has none.
const Heuristic* heuristic_of(const Symbol& symbol);

}  // namespace cuconform
