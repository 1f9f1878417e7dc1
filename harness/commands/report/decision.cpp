#include "harness/commands/report/decision.hpp"

#include <fmt/format.h>

#include "harness/commands/report/odd_nodes.hpp"
#include "harness/commands/report/speed_verdict.hpp"
#include "harness/render/comparison_output.hpp"
#include "harness/render/workload_output.hpp"
#include "harness/results/compare/builds.hpp"
#include "harness/results/compare/thin_evidence.hpp"

namespace cuconform {
namespace {

constexpr auto unsupported = ": NVIDIA does not support this toolkit on this GPU.";

struct Reasons {
  std::vector<std::string> against;
  std::set<std::string> causes;   // of those against, as clauses; speed is not among them
  std::vector<std::string> gaps;  // they keep any verdict from being given
  std::vector<std::string> gaps_in_timing;
  std::vector<std::string> issues;
  std::vector<std::string> notes;
};

void weigh_failures(const RunSummary& run, const std::string& name, Reasons& reasons) {
  std::set<std::string> failing;
  Index deaths = 0;
  for (const Finding& finding : run.findings)
    if (fails_the_run(finding.verdict, run.settings.strict)) {
      failing.insert(finding.family.empty() ? finding.example : finding.family);
      deaths += finding.family == worker_family ? 1 : 0;
    }
  if (const Index cases = run.counts.failing(run.settings.strict) + deaths;
      cases > 0 || !failing.empty()) {
    reasons.causes.insert("there are failures that nobody has accepted");
    reasons.against.push_back(fmt::format("{}: {} that nobody has accepted, in {}.", name,
                                          counted(std::max<Index>(cases, 1), "failure"),
                                          some_names({failing.begin(), failing.end()}, 8)));
  }
}

// For the user's own work, it is no comfort that a wrong result is not new.
void weigh_workload(const RunSummary& run, const std::string& name, bool allow_known_bugs,
                    Reasons& reasons) {
  const WorkloadResults& workload = run.its_workload();
  const std::string subject = fmt::format("{}: the workload {}", name, workload.name);
  if (const CallResults wrong = calls_that_block(run, allow_known_bugs); !wrong.empty()) {
    std::set<std::string> bugs;
    for (const CallResult* call : wrong)
      if (!call->bug.empty()) bugs.insert(call->bug);
    reasons.causes.insert("a workload gets wrong results");
    reasons.against.push_back(fmt::format(
        "{} is wrong in {}{}{}.", subject, share_of_calls(count_of(wrong), workload),
        bugs.empty() ? "" : ", and is hit by ", some_names({bugs.begin(), bugs.end()}, 3)));
  }
  if (run.settings.explores) return;
  if (const Index not_run = count_of(workload.those(CallResult::not_run)); not_run > 0)
    reasons.gaps.push_back(
        fmt::format("{} did not run in {}.", subject, share_of_calls(not_run, workload)));
  if (const Index untried = workload.left_out + workload.unselected; untried > 0)
    reasons.issues.push_back(
        fmt::format("{} was not tried in {}, which its file or the selection leaves out.", subject,
                    share_of_calls(untried, workload)));
}

void weigh_audit(const RunSummary& run, const std::string& name, Reasons& reasons) {
  std::set<std::string> bugs;
  for (const Finding& finding : run.findings)
    if (finding.verdict == Verdict::known && !run.settings.accepted.contains(finding.bug))
      bugs.insert(finding.bug);
  if (bugs.empty()) return;
  reasons.causes.insert("an audited program got wrong results");
  reasons.against.push_back(fmt::format("{}: the audited program got wrong results from {}.", name,
                                        some_names({bugs.begin(), bugs.end()}, 3)));
}

void weigh_run(const RunSummary& run, const Evidence& evidence, bool allow_known_bugs,
               Reasons& reasons) {
  const std::string name = evidence.name_of(run);
  if (run.workload) weigh_workload(run, name, allow_known_bugs, reasons);
  if (run.settings.tier == "audit" && !allow_known_bugs) weigh_audit(run, name, reasons);
  // What exploring finds counts as far as the comparison with the baseline says.
  if (!run.settings.explores || !evidence.baselines.of(run)) weigh_failures(run, name, reasons);
  if (!run.complete)
    reasons.gaps.push_back(
        fmt::format("{}: the run is incomplete; {} of {} have a verdict{}.", name,
                    with_commas(run.counts.total()), counted(run.planned, "case"),
                    run.counts.total() == run.planned ? ", but timing is unfinished" : ""));
  else if (const std::string why = why_too_little_ran(run); !why.empty())
    reasons.gaps.push_back(fmt::format("{}: {}.", name, why));
  if (run.is_shard())
    reasons.gaps.push_back(name + ": this is only a shard; merge the shards first.");
  if (run.counts[Verdict::error] > 0 ||
      std::ranges::count(run.findings, Verdict::error, &Finding::verdict) > 0)
    reasons.gaps.push_back(name + ": the harness itself failed on some cases.");

  if (run.settings.explores) return;
  const auto present = std::ranges::count_if(
      run.known_bugs, [](const auto& bug) { return bug.second == "present"; });
  if (run.counts[Verdict::known] > 0 || present > 0)
    reasons.issues.push_back(fmt::format("{}: {} present, in {}.", name,
                                         counted(present, "known bug"),
                                         counted(run.counts[Verdict::known], "case")));
  if (run.counts[Verdict::differs] > 0)
    reasons.issues.push_back(fmt::format(
        "{}: the library differs from BLAS or LAPACK in {}, in ways that NVIDIA's manual permits.",
        name, counted(run.counts[Verdict::differs], "case")));
  if (run.environment.predates_gpu()) reasons.notes.push_back(name + unsupported);
}

// Where runs or baselines are in parts, two of them may have little in common although the wholes
// have much. The replay of a case is a part of any tier, and a run that explores is no part of the
// gate.
bool parts_have_enough_in_common(const Comparison& comparison, const Evidence& evidence) {
  const RunSummary& run = comparison.now;
  const bool is_replay = !run.selection().empty() && run.selection().front() == "--case";
  std::set<const RunSummary*> runs;
  std::set<const RunSummary*> baselines;
  bool in_parts = false;
  for (const Comparison& each : evidence.comparisons)
    if (same_environs(each.now, run) && each.now.settings.explores == run.settings.explores &&
        (is_replay || each.now.settings.tier == run.settings.tier)) {
      runs.insert(&each.now);
      baselines.insert(&each.base);
      in_parts |= !same_selection(each.now, run) || !same_selection(each.base, comparison.base);
    }
  const auto executed_in = [](const std::set<const RunSummary*>& parts) {
    std::map<std::string, Index> cases;
    for (const RunSummary* part : parts)
      for (const auto& [name, symbol] : part->symbols)
        cases[name] = std::max(cases[name], symbol.counts.executed());
    return cases;
  };
  auto before = executed_in(baselines);
  Index in_common = 0;
  Index all = 0;
  for (const auto& [name, cases] : executed_in(runs)) {
    in_common += std::min(cases, before[name]);
    all += cases;
  }
  return in_parts && 2 * in_common >= all;
}

std::string as_clause(const std::string& sentence) {
  std::string clause = sentence.substr(0, sentence.size() - 1);
  clause[0] = static_cast<char>(std::tolower(clause[0]));
  return clause;
}

// Empty if it gives one, or if the run or the timing is why not.
std::string why_comparison_gives_no_verdict(const Comparison& comparison,
                                            const Evidence& evidence) {
  // No other part can make up for that.
  if (!comparison.lack_in_bits.empty()) return as_clause(comparison.lack_in_bits);
  const RunSummary& run = comparison.now;
  if (comparison.exit_status() != cannot_run || comparison.timing_is_mostly_unsure() ||
      !run.complete || run.is_shard() || run.counts[Verdict::error] > 0 ||
      (run.workload && !run.its_workload().those(CallResult::not_run).empty()) ||
      parts_have_enough_in_common(comparison, evidence))
    return "";
  return as_clause(comparison.no_verdict);
}

// Those that are worth a line, although they are no regression.
void weigh_lesser_changes(const Comparison& comparison, const std::string& against,
                          Reasons& reasons) {
  std::map<Change::Kind, std::set<std::string>> names;
  for (const Change& change : comparison.changes)
    if (!change.regression) names[change.kind].insert(change.names.begin(), change.names.end());
  const auto some = [&](Change::Kind kind) {
    return some_names({names[kind].begin(), names[kind].end()}, 3);
  };
  if (!names[Change::old_fault].empty())
    reasons.issues.push_back(fmt::format(
        "{}: an old fault, newly found, in {}. The baseline's toolkit fails on that input too.",
        against, some(Change::old_fault)));
  if (comparison.now.settings.explores && !names[Change::same_failure].empty())
    reasons.issues.push_back(fmt::format("{}: {} failed a check that the baseline fails too.",
                                         against, some(Change::same_failure)));
  const Index grew = std::ssize(names[Change::error_grew]);
  if (const Index changed = grew + std::ssize(names[Change::bits_changed]); changed > 0)
    reasons.notes.push_back(
        fmt::format("{}: in the cases that both pass, the bits have changed for {} of {}, and the "
                    "error has grown for {}.",
                    against, with_commas(changed), counted(comparison.bits_compared, "symbol"),
                    grew == 0 ? "none of them" : some(Change::error_grew)));
}

void weigh_comparison(const Comparison& comparison, const Evidence& evidence, Reasons& reasons) {
  std::map<Change::Kind, std::vector<std::string>> counting;
  for (const Change& change : comparison.changes)
    if (change.regression || change.kind == Change::cases_lost)
      std::ranges::copy(change.names, std::back_inserter(counting[change.kind]));
  const std::string against =
      fmt::format("{} against {}", evidence.name_of(comparison.now),
                  comparison.base.environment.toolkit() == comparison.now.environment.toolkit()
                      ? "its baseline"
                      : comparison.base.toolkit_name());
  for (auto& [kind, names] : counting) {
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    const bool is_coverage = kind == Change::symbol_vanished || kind == Change::cases_lost;
    reasons.causes.insert(is_coverage ? "cases that the baseline ran did not run"
                                      : "some results are worse than the baseline's");
    reasons.against.push_back(fmt::format("{}: {}. {}: {}.", against,
                                          is_coverage ? "lost coverage" : "a regression",
                                          change_kinds.at(kind).second, some_names(names, 3)));
  }
  if (comparison.is_slower() && comparison.workload)
    reasons.against.push_back(fmt::format("{}: a regression. The workload's time {}.", against,
                                          total_time_text(*comparison.workload)));
  else if (comparison.is_slower())
    reasons.against.push_back(fmt::format("{}: a regression. Slower on {} of {}.", against,
                                          comparison.count(Speed::slower),
                                          counted(std::ssize(comparison.timings), "timing point")));
  if (comparison.timing_is_mostly_unsure())
    reasons.gaps_in_timing.push_back(fmt::format("{}: the timing is unsure on {} of {} points.",
                                                 against, comparison.count(Speed::unsure),
                                                 comparison.timings.size()));
  weigh_lesser_changes(comparison, against, reasons);
  if (const std::string why = why_comparison_gives_no_verdict(comparison, evidence); !why.empty())
    reasons.gaps.push_back(fmt::format("{}: {}.", against, why));
}

void weigh_nodes(const Evidence& evidence, Reasons& reasons) {
  for (const Peers& peers : peers_among(evidence.runs)) {
    const std::string name = peers.runs[0]->toolkit_name();
    if (peers.odd.empty())
      reasons.notes.push_back(
          fmt::format("{}: the runs on all {} nodes or GPUs agree.", name, peers.runs.size()));
    for (const auto& [run, differences] : peers.odd)
      reasons.issues.insert(reasons.issues.begin(),
                            fmt::format("{}: {} differs from the other nodes or GPUs: {}.", name,
                                        run->place(), fmt::join(differences, "; ")));
  }
}

void weigh_extent(const Evidence& evidence, Reasons& reasons) {
  for (const Environs& column : evidence.columns) {
    if (column.is_baseline) {
      if (column.runs[0]->environment.predates_gpu())
        reasons.notes.push_back(column.heading.text + unsupported);
      continue;
    }
    Counts counts;
    for (const auto& [name, of_symbol] : column.by_symbol) counts += of_symbol;
    const auto symbols = std::ranges::count_if(
        column.by_symbol, [](const auto& each) { return each.second.executed() > 0; });
    const std::string name = column.runs[0]->label() + column.build;
    if (counts[Verdict::pass] == 0 && counts.executed() > 0)
      reasons.gaps.push_back(name + ": no case passed, so nothing shows that it works.");
    reasons.notes.push_back(fmt::format(
        "{}: {} of {} passed, over {}{}.", name, with_commas(counts[Verdict::pass]),
        counted(counts.executed(), "executed case"), counted(symbols, "symbol"),
        column.runs.size() > 1 ? " and " + counted(std::ssize(column.runs), "run") : ""));
  }
  std::vector<std::string> without_baseline;
  for (const RunSummary& run : evidence.runs)
    if (!evidence.baselines.of(run)) without_baseline.push_back(evidence.name_of(run));
  if (!without_baseline.empty())
    reasons.notes.push_back(
        fmt::format("{} is no baseline, so regressions and lost coverage cannot be detected.",
                    evidence.comparisons.empty()
                        ? "There"
                        : fmt::format("{}: there", fmt::join(without_baseline, "; "))));
}

Cell correctness_verdict(const Reasons& reasons, const Evidence& evidence) {
  if (!reasons.causes.empty())
    return {fmt::format("Correctness: no-go, because {}.", fmt::join(reasons.causes, ", and ")),
            Mark::bad};
  if (!reasons.gaps.empty())
    return {"Correctness: no verdict, because the evidence is incomplete.", Mark::idle};
  if (std::ranges::all_of(evidence.runs,
                          [](const RunSummary& each) { return each.environment.control(); }))
    return {"Correctness: no verdict, because only the host control ran.", Mark::idle};
  return {fmt::format("Correctness: go, because {}{}.",
                      reasons.issues.empty() ? "nothing fails" : "there are only known issues",
                      evidence.comparisons.empty() ? "" : " and there is no regression"),
          reasons.issues.empty() ? Mark::good : Mark::known};
}

}  // namespace

Decision decide(const Evidence& evidence, const std::vector<std::string>& missing,
                const Thresholds& thresholds) {
  Reasons reasons;
  for (const RunSummary& run : evidence.runs)
    weigh_run(run, evidence, thresholds.allow_known_bugs, reasons);
  for (const Comparison& each : evidence.comparisons) weigh_comparison(each, evidence, reasons);
  for (const std::string& what : missing) reasons.gaps.push_back("Did not run: " + what);
  weigh_nodes(evidence, reasons);
  for (const auto& [from, to, balance] : evidence.upgrades)
    reasons.notes.insert(reasons.notes.begin(),
                         fmt::format("Against {}, {} {}.", from, to, balance.text()));
  weigh_extent(evidence, reasons);

  Decision decision{"Go", Mark::good};
  if (!reasons.against.empty())
    decision = {"No-go", Mark::bad, new_failure};
  else if (!reasons.gaps.empty() || !reasons.gaps_in_timing.empty())
    decision = {"No verdict: the evidence is incomplete", Mark::idle, cannot_run};
  else if (std::ranges::all_of(evidence.runs,
                               [](const RunSummary& each) { return each.environment.control(); }))
    decision = {"No verdict: the host control passes, which says nothing about any GPU",
                Mark::idle};
  else if (!reasons.issues.empty())
    decision = {"Go with known issues", Mark::known};
  decision.correctness = correctness_verdict(reasons, evidence);
  decision.speed = speed_verdict(evidence.comparisons);
  for (const auto& [texts, mark] : {std::pair{&reasons.against, Mark::bad},
                                    {&reasons.gaps, Mark::idle},
                                    {&reasons.gaps_in_timing, Mark::idle},
                                    {&reasons.issues, Mark::known},
                                    {&reasons.notes, Mark::none}})
    for (const std::string& text : *texts) decision.reasons.push_back({text, mark});
  return decision;
}

std::string decision_rule(const Thresholds& thresholds) {
  return fmt::format(
      "The rule: the verdict is no-go if there is a failure that nobody has accepted, a "
      "regression, or lost coverage. A regression is a new failure, {}{}an error ratio over {:g} "
      "times the baseline's, or a time that is, beyond measurement noise, over {:g}% and {:g} µs "
      "longer. A known bug whose only harm is a wrong status does not block an upgrade, and "
      "neither does an old fault that exploring has found. There is no verdict on an incomplete "
      "run, a toolkit that lacks a library, a run in which too little ran or nothing passed, an "
      "inconclusive comparison, or the host control. Anything else is go, or go with known issues.",
      thresholds.allow_known_bugs ? "" : "a known bug that the baseline lacks, ",
      thresholds.same_bits ? "a result whose bits changed for the same input, " : "",
      thresholds.ratio_jump, thresholds.time.percent, thresholds.time.microseconds);
}

std::string workload_rule(const Thresholds& thresholds) {
  return fmt::format(
      "For a workload, {}there is no verdict if a call did not run. Its time is a regression only "
      "if the calls whose time has changed add over {:g}% to the total.",
      thresholds.allow_known_bugs
          ? ""
          : "a wrong result is a no-go even if its bug is known and the baseline has it too, "
            "unless the site has accepted that bug, and ",
      thresholds.time.percent);
}

}  // namespace cuconform
