#pragma once

#include "harness/platform/installation.hpp"
#include "harness/schedule/shard.hpp"
#include "harness/schedule/workload_plan.hpp"
#include "harness/triage/known_bugs.hpp"

namespace cuconform {

struct SelectionOptions {
  Tier tier = Tier::quick;
  std::vector<std::string> filters;
  std::vector<std::string> exclusions;
  std::vector<std::string> cases;
  std::string table;
  std::string workload;  // a file, in the place of a tier, a table and named cases
  Index seed = 0;
  std::string shard;             // "2/8"
  std::optional<bool> timing;    // whether the timing rows are added; by default as below
  bool bench = false;            // only they, or else the rows of a user's table that has none
  std::set<std::string> chosen;  // from the candidates, by a search for kernels
  bool pinned = true;            // whether the known bugs' own cases are added

  bool adds_timing() const {
    return timing.value_or(tier == Tier::nightly || tier == Tier::production || !workload.empty());
  }
};

struct EmptySelection : UsageError {
  using UsageError::UsageError;
};

// The cases that the options name. Constructing it finds every mistake in them, an empty
// selection included, and throws UsageError.
class Selection {
 public:
  Selection(SelectionOptions options, const KnownBugs& known);
  // Its rows point to each other.
  Selection(const Selection&) = delete;
  Selection(Selection&&) = default;

  // A case that several rows hold comes several times.
  void for_each(const std::function<void(const PlannedCase&)>& visit) const;
  using Visit = std::function<void(const CaseId&, const PlannedCase&)>;
  void for_each_id(const Visit& visit) const;
  // The cases from which a search for kernels is to choose.
  std::vector<CaseId> candidates() const;
  // Whether the filters and exclusions would let through a case that no row holds. A named case
  // opens the filters to its symbol.
  bool admits(const std::string& id) const;
  // A workload has the sizes of the production tier, and a name of its own.
  Tier tier() const;
  std::string tier_name() const;
  // It has no calls unless a workload is selected.
  PlannedWorkload workload() const { return plan_ ? plan_->workload : PlannedWorkload(); }
  Shard shard() const { return assigner_ ? assigner_->shard() : Shard(); }
  // How many lanes its cases could keep busy.
  Index lanes_at_most() const { return lanes_at_most_; }
  const std::vector<std::string>& symbols() const { return symbols_; }
  const std::string& tables_hash() const { return tables_hash_; }
  // The options beyond tier, workload and seed, as they were given.
  std::vector<std::string> arguments() const;

 private:
  void read_tables();
  bool is_wanted(const std::string& id, std::vector<Index>& uses) const;
  bool takes(Tier row) const;
  // Of all shards. Counts in `uses` how many cases each filter let through.
  void for_each_of_the_whole(const Visit& visit, std::vector<Index>& uses,
                             Index most_a_row = most_cases_in_a_table) const;
  void for_each_case(const Visit& visit, std::vector<Index>& uses,
                     Index most_a_row = most_cases_in_a_table) const;

  SelectionOptions options_;
  std::vector<Row> rows_;
  std::vector<Row> candidate_rows_;
  std::vector<CaseId> pinned_;
  std::vector<CaseId> named_;
  std::optional<WorkloadPlan> plan_;
  std::optional<ShardAssigner> assigner_;
  Index lanes_at_most_ = 0;
  std::vector<std::string> symbols_;
  std::string tables_hash_;
};

}  // namespace cuconform
