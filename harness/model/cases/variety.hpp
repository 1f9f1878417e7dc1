#pragma once

#include <unordered_set>

#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// Which options and kinds of size some cases have had together. A library's fault mostly needs two
// of them at once, such as a transpose and a tall matrix.
class Variety {
 public:
  // How many pairs the case would add.
  Index gain_from(const CaseId& id) const;
  void add(const CaseId& id);

 private:
  std::unordered_set<std::uint64_t> pairs_;
};

}  // namespace cuconform
