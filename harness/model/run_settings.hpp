// What a run was asked to do.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reference/type.hpp"

namespace cuconform {

struct PlannedCase {
  std::string id;
  std::optional<Index> position;  // in the whole selection, from 1, if this is a shard of it
  bool timed = false;
};

struct Shard {
  Index number = 1;  // 0 for a run that was merged from shards
  Index count = 1;
  // Of the whole selection, so that `merge` can tell a missing shard and a foreign one.
  Index whole_cases = 0;
  std::uint64_t whole_hash = 0;
};

struct PlannedCall {
  std::string id;
  Index count = 0;
  std::vector<std::string> cases;  // its own id first
};

struct PlannedWorkload {
  std::string name;  // of its file
  // So many of the program's calls are not in the file, and so many are not in the selection.
  Index left_out = 0;
  Index unselected = 0;
  std::vector<PlannedCall> calls;
};

// A hash of its calls follows, so that each workload has baselines and a history of its own.
inline constexpr std::string_view workload_tier_prefix = "workload-";
// The tier of a run whose cases a search made up as it went.
inline constexpr auto hunt_tier = "hunt";

// A run's selection words, less --shard and its value.
std::vector<std::string> without_shard(std::vector<std::string> selection);

// How a run was started; --resume goes on in the same way.
struct RunSettings {
  std::string toolkit;
  std::vector<std::string> symbols;
  std::vector<std::string> site_bug_folders;
  std::string junit;
  bool strict = false;
  bool allow_hangs = false;
  double timeout_seconds = 0;
  // For the record.
  std::string harness;
  std::string started;
  std::string tier;
  Index seed = 0;
  std::vector<std::string> selection;
  std::string tables_hash;
  std::map<std::string, std::vector<std::string>> pinned;  // by bug
  std::map<std::string, std::string> accepted;  // the site's own bugs, each with its reason
  std::set<std::string> intermittent;           // the known bugs that strike only now and then
  Shard shard;
  bool explores = false;     // it tries new inputs, beside a run on those of the baseline
  PlannedWorkload workload;  // run.json has it only with its results
  // Not stored, since a run may be moved: its own folder, if that holds inputs of the user's.
  std::string inputs_folder;

  bool is_of_a_workload() const { return tier.starts_with(workload_tier_prefix); }
  bool is_on_users_data() const { return tier == "check" || tier == "audit"; }
  bool is_users_own() const { return is_of_a_workload() || is_on_users_data(); }
  bool is_a_hunt() const { return tier == hunt_tier; }
  // Its cases come from a tier's rows.
  bool is_of_a_tier() const { return !is_users_own() && !is_a_hunt(); }
};

// Those that give a case the meaning that it had in this run, as a shell takes them.
std::string options_to_replay(const RunSettings& settings);

}  // namespace cuconform
