// The cases in which faults are planted.
#pragma once

#include <map>
#include <set>

#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// Of one symbol's cases, a small and well-behaved one for each way in which they have outputs and
// checks. In a zero matrix or an empty one, most faults would be no fault.
class Specimens {
 public:
  void consider(const CaseId& id);
  // As it is.
  void add(const CaseId& id) { cases_.push_back(id); }
  // Of those that a device would check, the smallest of each way is taken as it is.
  void consider_at_full_size(const CaseId& id);
  std::vector<CaseId> cases() const;

 private:
  std::set<std::string> considered_;
  std::set<std::string> ways_;
  std::vector<CaseId> cases_;
  std::map<std::string, CaseId> large_;  // by their way
};

}  // namespace cuconform
