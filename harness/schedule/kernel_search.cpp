#include "harness/schedule/kernel_search.hpp"

#include <set>

#include "harness/model/cases/heuristic.hpp"

namespace cuconform {
namespace {

constexpr std::size_t questions_at_once = 8192;

struct OfferedCase {
  CaseId id;
  Offer offer;
  Index rank;

  // An early offer is the likelier to be there in another release too.
  auto cost() const { return std::pair(rank, id.size()); }
};

struct CasesOfAKernel {
  std::optional<OfferedCase> first_choice;
  std::map<Fit, std::optional<OfferedCase>> by_fit;
};

void keep_the_cheaper(std::optional<OfferedCase>& kept, const OfferedCase& other) {
  if (!kept || other.cost() < kept->cost()) kept = other;
}

CaseId with_rank(CaseId id, Index rank) {
  id.set(id.symbol().find_axis(heuristic_of(id.symbol())->rank).value_or(0), rank);
  return id;
}

class KernelSearch {
 public:
  explicit KernelSearch(const AskHeuristic& ask) : ask_(ask) {}

  // Only candidates bring new kernels, since those of a neighbour would need neighbours in turn.
  void ask_about(std::span<const CaseId> cases, bool are_candidates) {
    for (std::size_t first = 0; first < cases.size(); first += questions_at_once) {
      std::vector<CaseId> questions;
      for (const CaseId& id :
           cases.subspan(first, std::min(questions_at_once, cases.size() - first)))
        questions.push_back(with_rank(id, 1));
      const std::vector<Outcome> answers = ask_(questions);
      for (std::size_t i = 0; i < questions.size(); ++i)
        note(questions[i], answers[i], are_candidates);
    }
  }

  std::vector<CaseId> neighbours() const {
    std::vector<CaseId> cases;
    for (const auto& [kernel, found] : kernels_)
      if (const auto& first = found.first_choice)
        std::ranges::move(heuristic_of(first->id.symbol())->neighbours(first->id, first->offer),
                          std::back_inserter(cases));
    return cases;
  }

  ChosenCases chosen() const {
    std::set<std::string> ids = failed_;
    Index kernels = 0;
    for (const auto& [kernel, found] : kernels_) {
      if (!found.first_choice) continue;
      ++kernels;
      ids.insert(found.first_choice->id.text());
      for (const auto& [fit, best] : found.by_fit)
        if (best) ids.insert(with_rank(best->id, best->rank).text());
    }
    return {{ids.begin(), ids.end()}, kernels};
  }

 private:
  void note(const CaseId& id, const Outcome& answer, bool is_candidate) {
    if (!answer.failures.empty()) failed_.insert(id.text());
    for (Index rank = 1; const Offer& offer : answer.offers) {
      const OfferedCase offered{id, offer, rank++};
      CasesOfAKernel& found = kernels_[offer.kernel];
      if (is_candidate && offered.rank == 1) keep_the_cheaper(found.first_choice, offered);
      if (const Fit fit = heuristic_of(id.symbol())->fit(id, offer); fit != Fit::other)
        keep_the_cheaper(found.by_fit[fit], offered);
    }
  }

  const AskHeuristic& ask_;
  std::map<std::uint64_t, CasesOfAKernel> kernels_;
  std::set<std::string> failed_;
};

}  // namespace

ChosenCases search_for_kernels(const std::vector<CaseId>& candidates, const AskHeuristic& ask) {
  KernelSearch search(ask);
  search.ask_about(candidates, true);
  search.ask_about(search.neighbours(), false);
  return search.chosen();
}

}  // namespace cuconform
