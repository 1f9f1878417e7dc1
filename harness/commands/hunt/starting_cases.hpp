#pragma once

#include "harness/schedule/selection.hpp"

namespace cuconform {

// A sample of a selection's cases, from which a search sets out.
class StartingCases {
 public:
  using OfFamily = std::map<const Symbol*, std::vector<std::string>>;

  // The selection must outlive it. Throws UsageError if it has only cases on stored input.
  StartingCases(const Selection& selection, Random random);

  const std::map<std::string_view, OfFamily>& families() const { return families_; }
  const Selection& selection() const { return selection_; }

 private:
  const Selection& selection_;
  std::map<std::string_view, OfFamily> families_;
};

}  // namespace cuconform
