#pragma once

#include <deque>
#include <set>

#include "harness/triage/verdict.hpp"

namespace cuconform {

// The cases of one family that are worth mutating.
class Corpus {
 public:
  struct Parent {
    CaseId id;
    double promise;  // 1 for a case at its limit
    double seconds;
    double tries = 0;
  };

  bool empty() const { return parents_.empty(); }
  // The more promising and the less tried, the likelier. It stays valid.
  Parent& choose(Random& random);

  // Keeps it if it is nearer its limit than others of its symbol, check, size and matrix class. The
  // largest ratios of all are often those of tiny sizes, which alone would lead nowhere.
  void offer_pass(const CaseId& id, const CaseResult& result);
  void add_with_a_new_kernel(const CaseId& id, const CaseResult& result);
  // False if a case of its symbol has failed that check before.
  bool offer_failure(const CaseId& id, const CaseResult& result);

 private:
  using Niche = std::tuple<const Symbol*, std::string, int, Index>;
  std::deque<Parent> parents_;
  std::map<Niche, Parent*> best_;
  std::set<std::pair<const Symbol*, std::string>> failed_checks_;
};

}  // namespace cuconform
