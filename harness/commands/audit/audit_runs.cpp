#include "harness/commands/audit/audit_runs.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/model/text/shell.hpp"
#include "harness/platform/installation.hpp"
#include "harness/platform/resources.hpp"
#include "harness/platform/toolkit/toolkit.hpp"
#include "harness/results/store/input_folder.hpp"
#include "harness/results/store/run_folder.hpp"
#include "harness/results/workload.hpp"
#include "harness/schedule/run.hpp"
#include "harness/schedule/supervisor.hpp"

namespace cuconform {
namespace {

using CallsOfARun = std::vector<const DistinctCall*>;

// Of the toolkits around this file, the one with the most libraries.
std::string toolkit_with(const std::filesystem::path& library) {
  std::error_code gone;
  const auto file = canonical(library, gone);
  Toolkit best{.root = file.parent_path()};
  auto folder = file;
  for (int levels = 0; levels < 4; ++levels) try {
      folder = folder.parent_path();
      for (const Toolkit& toolkit : toolkits_at(folder))
        if (toolkit.files.size() >= best.files.size() &&
            std::ranges::any_of(toolkit.files,
                                [&](const auto& each) { return each.second == file; }))
          best = toolkit;
    } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): it is some other folder's fault
    }
  return best.root;
}

// The seed keeps them apart from the calls that were judged on the program's values.
std::vector<CaseId> replays_of(const DistinctCall& call) {
  if (call.captured == 0 || !call.id) return {};
  return cases_for_call(call.id->with(axis::seed, 1));
}

Json counts_of(const DistinctCall& call) {
  constexpr std::array kinds{"right",     "inexact", "lost-to-rounding",
                             "bad-input", "wrong",   "not-checked"};
  Json judged = Json::array();
  for (const auto& [what, count] : call.judged)
    judged.push_back({{"result", kinds.at(static_cast<std::size_t>(what.first))},
                      {"reason", text_or_null(what.second)},
                      {"calls", count}});
  return {{"function", call.function},
          {"id", text_or_null(call.id ? call.id->text() : "")},
          {"calls", call.calls()},
          {"captured", call.captured},
          {"cannot_be_checked", text_or_null(call.refusal)},
          {"checked", judged},
          {"right_in_a_grid", call.right_in_a_grid}};
}

class AuditRun {
 public:
  AuditRun(const std::string& toolkit, const CallsOfARun& calls, const AuditOptions& options,
           const KnownBugs& known)
      : calls_(calls), options_(options), known_(known) {
    const auto folders = bug_folders(options.known_bugs);
    settings_ = {.toolkit = toolkit,
                 .site_bug_folders = {folders.begin() + 1, folders.end()},
                 .harness = CUCONFORM_VERSION,
                 .tier = "audit"};
    std::set<std::string> symbols;
    for (const DistinctCall* call : calls) {
      if (call->id) symbols.insert(call->function);
      for (const CaseId& id : replays_of(*call)) replays_[id.text()] = call;
    }
    settings_.symbols = {symbols.begin(), symbols.end()};
    for (const KnownBug& bug : known.bugs) settings_.pinned[bug.id];
  }

  void store(const NamedInputs& inputs, const std::string& started, AuditResults& results) {
    const auto lanes =
        std::clamp<Index>(std::ssize(replays_), 1, Resources::of_this_process().default_lanes());
    Supervisor supervisor({settings_.toolkit, settings_.symbols, bug_folders(options_.known_bugs),
                           static_cast<int>(lanes)},
                          known_);
    const Environment& environment = supervisor.environment();
    for (const DistinctCall* call : calls_) results.platforms[call] = environment.platform();
    settings_.started = started;
    settings_.timeout_seconds = default_timeout(Tier::production, environment);
    const auto folder = create_run_folder(options_.out, environment, started);
    // Even a message may quote one of the program's values.
    permissions(folder, std::filesystem::perms::owner_all);
    const RunLock lock(folder);
    save_own_inputs(inputs, folder);

    const auto judged = verdicts(environment.platform());
    CaseStore::create(folder, settings_, environment, [&](const auto& add) {
      for (const auto& [id, result] : judged) add({id});
      for (const auto& [id, call] : replays_) add({id});
    });
    CaseStore store(folder);
    Index position = 0;
    for (const auto& [id, result] : judged) store.add(++position, result);
    store.commit();
    if (!replays_.empty()) {
      Progress progress(store.planned(), position, false);
      supervisor.run(store, settings_.timeout_seconds, progress);
      store.commit();
    }
    RunSummary summary = RunSummary::of(store);
    summary.write();
    Json counts = Json::array();
    for (const DistinctCall* call : calls_) counts.push_back(counts_of(*call));
    replace_file(folder / "audit.json", json_text({{"format", 1}, {"calls", counts}}, 1) + '\n');

    add_wrong_calls(environment.platform(), summary.replay_options, results);
    add_replays(store, summary.replay_options, results);
    results.runs.push_back(std::move(summary));
  }

  void add_wrong_calls(const Platform& platform, const std::string& repro_options,
                       AuditResults& results) const {
    for (const DistinctCall* call : calls_)
      if (const auto& wrong = call->wrong)
        results.wrong.push_back({verdict_on(wrong->id, wrong->outcome, platform),
                                 call->count_of(Judgement::Kind::wrong), false, repro_options});
  }

 private:
  CaseResult verdict_on(const CaseId& id, const Outcome& outcome, const Platform& platform) const {
    CaseResult result = judge(id, outcome, known_.bugs, platform);
    result.id = id.text();
    result.exposures.clear();  // a share of the tables' cases says nothing of a program's calls
    return result;
  }

  std::map<std::string, CaseResult> verdicts(const Platform& platform) const {
    std::map<std::string, CaseResult> results;
    const auto add = [&](const CaseId& id, const Outcome& outcome) {
      results.emplace(id.text(), verdict_on(id, outcome, platform));
    };
    for (const DistinctCall* call : calls_)
      if (call->wrong) add(call->wrong->id, call->wrong->outcome);
    for (const DistinctCall* call : calls_) {
      if (call->wrong || !call->id) continue;
      if (call->worst_allowed)
        add(*call->id, *call->worst_allowed);
      else if (!call->judged.empty())
        add(*call->id, {Outcome::State::beyond_lapack, call->judged.begin()->first.second});
    }
    return results;
  }

  void save_own_inputs(const NamedInputs& inputs, const std::filesystem::path& folder) const {
    for (const DistinctCall* call : calls_)
      if (const auto found = inputs.find(call->wrong ? call->wrong->id.data() : "");
          found != inputs.end())
        save_inputs(folder, {*found});
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
      permissions(entry, std::filesystem::perms::group_all | std::filesystem::perms::others_all,
                  std::filesystem::perm_options::remove);
  }

  void add_replays(const CaseStore& store, const std::string& repro_options,
                   AuditResults& results) const {
    std::set<const DistinctCall*> failed;
    for (const auto& [id, call] : replays_) {
      const auto result = store.result_of(id);
      if (!result || !was_executed(result->verdict)) continue;
      results.replayed.insert(call);
      if (result->verdict != Verdict::pass && result->verdict != Verdict::differs &&
          failed.insert(call).second)
        results.wrong.push_back({*result, call->captured, true, repro_options});
    }
  }

  const CallsOfARun& calls_;
  const AuditOptions& options_;
  const KnownBugs& known_;
  RunSettings settings_;
  std::map<std::string, const DistinctCall*> replays_;
};

}  // namespace

AuditResults store_audit(const Ledger::Closed& closed, const AuditOptions& options,
                         const KnownBugs& known, const std::string& started) {
  std::map<std::string, std::string> toolkits;
  std::map<std::string, CallsOfARun> by_toolkit;
  for (const DistinctCall& call : closed.calls) {
    const auto [entry, is_new] = toolkits.try_emplace(call.library_file);
    if (is_new) entry->second = toolkit_with(call.library_file);
    by_toolkit[entry->second].push_back(&call);
  }
  AuditResults results;
  for (const auto& [toolkit, calls] : by_toolkit) {
    if (std::ranges::none_of(calls, [](const DistinctCall* call) { return call->id.has_value(); }))
      continue;
    AuditRun run(toolkit, calls, options, known);
    try {
      run.store(closed.inputs, started, results);
    } catch (const std::exception& error) {
      results.problems.push_back(fmt::format("{}: {}", toolkit, error.what()));
      run.add_wrong_calls({}, "", results);
    }
  }
  return results;
}

}  // namespace cuconform
