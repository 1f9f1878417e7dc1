#pragma once

#include <functional>

#include "harness/triage/verdict.hpp"

namespace cuconform {

// Chooses a run's cases while it runs, from the verdicts so far.
class Steering {
 public:
  // Gives the case's position, or nothing if the run has had that case.
  using Plan = std::function<std::optional<Index>(std::string id)>;

  virtual ~Steering() = default;
  // Plans up to so many cases. The supervisor returns once it has no case and is offered none.
  virtual void propose(std::size_t most, const Plan& plan) = 0;
  virtual void learn(Index position, const CaseId& id, const CaseResult& result) = 0;
  // Empty unless the cases that it has planned for this symbol are to be skipped after all.
  virtual std::string why_given_up(const Symbol& symbol) const = 0;
};

}  // namespace cuconform
