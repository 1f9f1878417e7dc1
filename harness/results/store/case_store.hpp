// cases.db: what a run was asked to do, and every verdict so far.
#pragma once

#include <functional>
#include <set>

#include "harness/model/environment.hpp"
#include "harness/model/run_settings.hpp"
#include "harness/results/store/database.hpp"
#include "harness/triage/counts.hpp"
#include "harness/triage/repeats.hpp"

namespace cuconform {

// A worker died with these cases in flight.
struct Death {
  std::string check;
  std::string message;
  std::vector<std::string> cases;
};

// The cases of one symbol that count toward a known bug's share.
struct Exposure {
  ShareLimit limit;
  std::string symbol;
  Index struck;
  Index exposed;
};

class CaseStore {
 public:
  using Plan = std::function<void(const std::function<void(const PlannedCase&)>&)>;
  // All or nothing. A case that the plan gives twice is kept once.
  static void create(const std::filesystem::path& run_folder, const RunSettings& settings,
                     const Environment& environment, const Plan& plan);
  // From the cases of these runs, which have no position in common.
  static void create(const std::filesystem::path& run_folder, const RunSettings& settings,
                     const Environment& environment,
                     const std::vector<std::filesystem::path>& shards);
  // Throws UsageError if the folder holds no run that this release can read.
  explicit CaseStore(const std::filesystem::path& run_folder);

  const std::filesystem::path& folder() const { return folder_; }
  const RunSettings& settings() const { return settings_; }
  const Environment& environment() const { return environment_; }
  // With the cases of any shards that a merged run lacks.
  Index planned() const;
  const Counts& counts() const { return counts_; }
  double seconds() const;

  // No case is given twice.
  std::vector<std::pair<Index, std::string>> next_pending(std::size_t most);
  // Adds a case to the plan, and gives its position; nothing if the plan has it. The caller is to
  // run it. Each shard has positions of its own, so that shards can be merged.
  std::optional<Index> plan_one_more(const std::string& id);
  void add(Index position, const CaseResult& result);
  void add(const Death& death);
  // Of the finding that has this case as its example.
  void add(const std::string& example, const Repeats& repeats);
  // The cases ran on this node, on these GPUs if any.
  void add_node(const std::string& name, const std::vector<std::string>& gpus);
  // Makes what was added durable, with the time spent since the store was opened.
  void commit();

  using Visit = std::function<void(const CaseResult&)>;
  // In the order of the plan.
  void for_each_result(const Visit& visit) const;
  // The same in parts of the plan, each on a thread of its own. It sees what is committed.
  // One reader alone would take a tenth as long as sixteen lanes took for the cases.
  static constexpr Index parts = 8;
  void for_each_result_in_parts(
      const std::function<void(Index part, const CaseResult&)>& visit) const;
  void for_each_but_passes(const Visit& visit) const;
  void for_each_pass(const std::string& symbol,
                     const std::function<void(const CaseId&)>& visit) const;
  std::optional<CaseResult> result_of(const std::string& id) const;
  std::vector<Death> deaths() const;
  std::optional<Repeats> repeats_of(const std::string& example) const;
  std::set<std::string> bugs_seen() const;
  std::map<std::string, std::vector<std::string>> nodes() const;
  // Those that are `fail`, `crash` or `timeout`, each with what is unexcused in it.
  void for_each_failure(const Visit& visit) const;

  std::vector<Exposure> exposures() const;
  // Their messages then begin with the reason.
  void fail_those_struck(const Exposure& exposure, const std::string& reason);

  // The timed cases that have passed and have no sample of this round, the slowest first.
  std::vector<std::pair<Index, std::string>> points_to_time(Index round) const;
  void add(Index position, Index round, const Sample& sample);
  // For a case that passed, and then did not while it was timed.
  void overturn(Index position, const CaseResult& result);
  // Of the cases that passed throughout. Their work is left to fill in.
  std::vector<Timing> timings() const;
  std::map<std::string, Verdict> untimed_points() const;

 private:
  explicit CaseStore(Database database);
  void begin();
  Index last_position() const;
  // Calls it for each part of the plan, side by side, with the positions after `first` up to
  // `last`.
  void in_parts(const std::function<void(Index part, const Database& own, Index first, Index last)>&
                    read) const;
  Counts count_verdicts() const;

  std::filesystem::path folder_;
  Database database_;
  RunSettings settings_;
  Environment environment_;
  std::optional<Statement> insert_result_;  // a store that is only read may have fewer columns
  std::optional<Statement> extend_plan_;
  Statement insert_measure_;
  Statement insert_exposure_;
  Counts counts_;
  mutable std::optional<Index> planned_;
  bool had_results_ = false;  // before the first pending case was given out
  Index stretches_done_ = 0;
  Index next_position_ = 0;
  std::chrono::steady_clock::time_point last_commit_ = std::chrono::steady_clock::now();
};

}  // namespace cuconform
