#include "harness/schedule/retrial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/text/counted.hpp"
#include "harness/render/progress.hpp"
#include "harness/results/findings.hpp"

namespace cuconform {
namespace {

constexpr Index usual_tries = 10;
constexpr Index tries_for_a_rare_one = 2000;
constexpr std::size_t most_company = 64;
// A green run on CUDA 13.0 has over a hundred known findings.
constexpr double seconds_for_a_known_finding = 0.1;
constexpr double slowest_known_case_to_retry = 1;

std::vector<Suspect> suspects_of(const Finding& finding) {
  std::vector<Suspect> suspects;
  suspects.reserve(finding.smallest.size());
  for (const CaseResult& result : finding.smallest)
    suspects.push_back({{CaseId::parse(result.id)}, result.check});
  return suspects;
}

// The passing cases of the same symbols that are nearest in size.
std::vector<Probe> company_of(const Finding& finding, const CaseStore& store) {
  std::multimap<double, CaseId> nearest;
  for (const std::string& symbol : finding.symbols)
    store.for_each_pass(symbol, [&](const CaseId& id) {
      nearest.emplace(std::abs(std::log(id.size() / finding.smallest[0].size)), id);
      if (nearest.size() > most_company) nearest.erase(std::prev(nearest.end()));
    });
  std::vector<Probe> company;
  company.reserve(nearest.size());
  for (const auto& [distance, id] : nearest) company.push_back({id});
  return company;
}

struct OpenFinding {
  const Finding* finding;
  Retrial retrial;
};

// A new failure gets a process to itself. The others share one, which keeps a green run short.
void try_in_fresh_processes(std::vector<OpenFinding>& open, message::Setup setup,
                            const Deadline& deadline) {
  setup.lanes = 1;
  const auto is_new = [](const OpenFinding& each) {
    return fails_the_run(each.finding->verdict, false);
  };
  for (auto first = open.begin(); first != open.end() && !deadline.passed();) {
    const auto end = is_new(*first) ? first + 1 : std::find_if(first, open.end(), is_new);
    setup.symbols.clear();
    for (auto each = first; each != end; ++each)
      std::ranges::copy(each->finding->symbols, std::back_inserter(setup.symbols));
    for (Prober fresh(setup); first != end; ++first) first->retrial.try_fresh(fresh);
  }
}

}  // namespace

void Retrial::count(const Suspect& suspect, const Outcome& outcome, Tally& tally) {
  const bool failed =
      suspect.check.empty() ? !outcome.failures.empty() : outcome.fails(suspect.check);
  tally.failed += failed ? 1 : 0;
  tally.tries += failed || outcome.state == Outcome::State::executed ? 1 : 0;
  if (failed) last_failure_ = outcome;
}

void Retrial::repeat(Prober& prober, Index tries, double share, Tally& tally) {
  const Deadline deadline(share * seconds_);
  for (Index i = 0; i < tries && (i == 0 || !deadline.passed()); ++i) {
    const Suspect& suspect = suspects_[i % suspects_.size()];
    count(suspect, prober.run_alone(suspect.probe, timeout_seconds_), tally);
  }
}

void Retrial::try_alone(Prober& prober) {
  repeat(prober, usual_tries, 1, repeats_.alone);
  if (repeats_.alone.failed == 0) repeat(prober, tries_for_a_rare_one, 1, repeats_.alone);
}

void Retrial::try_fresh(Prober& fresh) {
  // One try first, so that starting the process does not use up the time of the others.
  repeat(fresh, 1, 0, repeats_.fresh);
  repeat(fresh, usual_tries - 1, 1, repeats_.fresh);
}

void Retrial::try_beside(Prober& prober, const std::vector<Probe>& company) {
  const std::size_t each_round = std::size_t{2} * prober.setup().lanes;
  Tally& tally = repeats_.beside_others;
  const Deadline deadline(2 * seconds_);
  for (std::size_t next = 0;
       !deadline.passed() && tally.tries < tries_for_a_rare_one && tally.failed < usual_tries;
       next += each_round) {
    std::vector<Probe> probes;
    for (std::size_t i = next; i < next + each_round; ++i) {
      const Probe& suspect = suspects_[i % suspects_.size()].probe;
      probes.insert(probes.end(),
                    {suspect, company.empty() ? suspect : company[i % company.size()]});
    }
    const auto outcomes = prober.run_together(probes, timeout_seconds_);
    bool died = false;  // a death is the outcome of all cases in flight, and counts once
    for (std::size_t i = 0; i < each_round; ++i) {
      const bool dies = outcomes[2 * i].fails(crash_check);
      if (!dies || !std::exchange(died, true))
        count(suspects_[(next + i) % suspects_.size()], outcomes[2 * i], tally);
    }
  }
  // Enough tries alone that a failure of this rate would have shown there too.
  if (tally.failed > 0)
    repeat(prober, 4 * tally.tries / tally.failed - repeats_.alone.tries, 4, repeats_.alone);
}

void retry_findings(CaseStore& store, const message::Setup& setup,
                    std::unique_ptr<WorkerProcess>& worker, double timeout_seconds,
                    double seconds_for_all) {
  const std::vector<Finding> findings = findings_in(store, WithTraits::no);
  std::vector<OpenFinding> open;
  for (const Finding& finding : findings) {
    if (!was_executed(finding.verdict) || finding.smallest.empty()) continue;
    // It was blamed because it hung alone, and a GPU is not hung more often than need be. A known
    // crash ran alone too, and each further try would cost a worker.
    if (std::ranges::count(finding.smallest, timeout_check, &CaseResult::check) > 0 ||
        (finding.verdict == Verdict::known && finding.check == crash_check))
      store.add(finding.example, {.alone = {1, 1}});
    else if (fails_the_run(finding.verdict, false))
      open.push_back({&finding, {suspects_of(finding), timeout_seconds}});
    else if (finding.smallest[0].seconds < slowest_known_case_to_retry)
      open.push_back(
          {&finding, {suspects_of(finding), timeout_seconds, seconds_for_a_known_finding}});
  }
  // A crash takes with it the state that the run has left in the worker, so it comes last.
  std::ranges::sort(open, {}, [](const OpenFinding& each) {
    return std::pair(each.finding->check == crash_check, each.finding);
  });

  if (open.empty() || seconds_for_all <= 0) return;
  say(fmt::format("Trying {} again", counted(std::ssize(open), "finding")));
  const Deadline deadline(seconds_for_all);
  {
    Prober used(setup, std::exchange(worker, nullptr));
    for (auto& [finding, retrial] : open) {
      if (deadline.passed()) break;
      retrial.try_alone(used);
      if (retrial.repeats().alone.failed == 0 && setup.lanes > 1)
        retrial.try_beside(used, company_of(*finding, store));
    }
  }
  try_in_fresh_processes(open, setup, deadline);
  for (const auto& [finding, retrial] : open)
    if (retrial.repeats().alone.tries > 0) store.add(finding->example, retrial.repeats());
}

}  // namespace cuconform
