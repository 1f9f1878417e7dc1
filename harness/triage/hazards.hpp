#pragma once

#include "harness/triage/known_bugs.hpp"

namespace cuconform {

// The known bugs that can kill a worker, spoil other cases or hang the GPU on one platform.
class Hazards {
 public:
  Hazards(const std::vector<KnownBug>& bugs, const Platform& platform);

  bool may_kill(const CaseId& id) const;
  // A write past a workspace need not end in its guard, and may reach another lane's memory.
  bool may_overrun(const CaseId& id) const;
  // The bug that makes this case opt-in; null if there is none.
  const KnownBug* bug_that_hangs(const CaseId& id) const;

 private:
  // By symbol, since they are asked of every case.
  using Triggers = std::multimap<const Symbol*, const Trigger*>;
  static bool any_covers(const Triggers& triggers, const CaseId& id);

  Triggers killing_;
  Triggers overrunning_;
  std::multimap<const Symbol*, const KnownBug*> hanging_;
};

}  // namespace cuconform
