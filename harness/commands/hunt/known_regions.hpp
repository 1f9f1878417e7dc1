#pragma once

#include "harness/triage/hazards.hpp"
#include "harness/triage/repeats.hpp"
#include "harness/triage/verdict.hpp"

namespace cuconform {

// Where a search would only meet a known bug again. A trigger may cover far more than its bug
// strikes, and other faults may lie there, so it is closed only once the bug has struck often.
class KnownRegions {
 public:
  // With `entered`, only the cases that can hang a GPU are closed.
  KnownRegions(const std::vector<KnownBug>& bugs, const Platform& platform, bool entered);

  bool are_entered() const { return entered_; }
  bool is_closed(const CaseId& id) const;
  void learn(const CaseId& id, const CaseResult& result);

 private:
  // A trigger that asks about the input has a part for each class and scale of the matrix.
  using Part = std::tuple<const Trigger*, Index, Index>;
  static Part part_of(const Trigger& trigger, const CaseId& id);

  Hazards hazards_;
  bool entered_;
  std::multimap<const Symbol*, std::pair<const KnownBug*, const Trigger*>> triggers_;
  std::map<Part, Tally> strikes_;
};

}  // namespace cuconform
