#include "harness/commands/hunt/corpus.hpp"

namespace cuconform {
namespace {

// An exact check has no ratio, and its cases still deserve a turn.
constexpr double least_promise = 1e-3;
constexpr double promise_of_a_new_kernel = 0.5;
// Less is the luck of rounding.
constexpr double gain_that_counts = 1.1;
constexpr double tries_that_halve_the_promise = 16;

double worth_of(const Corpus::Parent& parent) {
  return parent.promise / (1 + parent.tries / tries_that_halve_the_promise);
}

}  // namespace

Corpus::Parent& Corpus::choose(Random& random) {
  // A tournament, from one rival for breadth to 256 for depth.
  Parent* best = &parents_[random.below(std::ssize(parents_))];
  for (Index rivals = Index{1} << 2 * random.below(5); rivals > 1; --rivals)
    if (Parent& rival = parents_[random.below(std::ssize(parents_))];
        worth_of(rival) > worth_of(*best))
      best = &rival;
  return *best;
}

void Corpus::offer_pass(const CaseId& id, const CaseResult& result) {
  const double nearness = result.ratio / result.limit;
  const Parent parent{id, nearness > least_promise ? std::min(nearness, 1.0) : least_promise,
                      result.seconds};
  Parent*& best =
      best_[{&id.symbol(), result.check, std::ilogb(id.size() + 1) / 2, id.value(axis::matrix)}];
  if (!best)
    best = &parents_.emplace_back(parent);
  else if (parent.promise > gain_that_counts * best->promise)
    *best = parent;
}

void Corpus::add_with_a_new_kernel(const CaseId& id, const CaseResult& result) {
  parents_.push_back({id, promise_of_a_new_kernel, result.seconds});
}

bool Corpus::offer_failure(const CaseId& id, const CaseResult& result) {
  if (!failed_checks_.emplace(&id.symbol(), result.check).second) return false;
  // Faults keep company, but the neighbours of a crash would mostly cost another worker.
  if (!killed_its_worker(result)) parents_.push_back({id, 1, result.seconds});
  return true;
}

}  // namespace cuconform
