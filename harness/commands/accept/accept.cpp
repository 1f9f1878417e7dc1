#include "harness/commands/accept/accept.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "harness/model/text/counted.hpp"
#include "harness/model/text/names.hpp"
#include "harness/render/progress.hpp"
#include "harness/results/run_summary.hpp"
#include "harness/results/store/run_folder.hpp"
#include "harness/triage/entry_writer.hpp"

namespace cuconform {
namespace {

// The cases of one family and library that the same check failed first.
class AcceptedFinding {
 public:
  void add(const CaseId& id, const CaseResult& result) {
    // A trigger for each symbol, so that one's sizes excuse nothing in another.
    for (const Failure& failure : result.unexcused)
      seen_[{id.symbol().name(), failure.check, failure.symptoms}].add(id, failure);
    if (smallest_.id.empty() || result.size < smallest_.size) smallest_ = result;
  }

  Json entry(const CaseStore& run, Library library, const std::string& reason) const {
    Json triggers = Json::array();
    for (const auto& [kind, seen] : seen_) {
      const auto& [symbol, check, symptoms] = kind;
      triggers.push_back(seen.trigger(symbol_named(symbol), check, symptoms));
    }
    const Platform& platform = run.environment().platform();
    const std::string identity =
        json_text({triggers, platform.gpu, platform.versions.at(library).text()});
    Json entry = new_entry(fmt::format("site-{}-{}-{:06x}", smallest_.family, smallest_.check,
                                       XXH3_64bits(identity.data(), identity.size()) >> 40),
                           fmt::format("{} fails the {} check", smallest_.family, smallest_.check),
                           library, triggers, run.environment());
    entry["reason"] = reason;
    // The pinned case tells when the bug has gone. A hang must not be pinned, and a user's input
    // is not there to be. A workload's case may be far too large for a tier.
    if (smallest_.check != timeout_check && CaseId::parse(smallest_.id).data().empty() &&
        !run.settings().is_of_a_workload()) {
      entry["pinned"] = Json::array({smallest_.id});
      if (run.settings().is_of_a_tier()) entry["tier"] = run.settings().tier;
    }
    return entry;
  }

 private:
  std::map<std::tuple<std::string, std::string, std::vector<std::string>>, SeenOn> seen_;
  CaseResult smallest_;
};

std::filesystem::path write_entry(const Json& entry, const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  auto file = folder / (entry.at("id").get<std::string>() + ".json");
  replace_file(file, entry_text(entry));
  // An entry that does not load would stop every later run.
  try {
    const KnownBugs loaded({folder});
  } catch (const UsageError&) {
    remove(file);
    throw;
  }
  return file;
}

}  // namespace

ExitStatus accept(const AcceptOptions& options) {
  if (trimmed(options.reason).empty())
    throw UsageError("--reason is empty; say why this is accepted");
  const RunSummary run = RunSummary::read(options.run);
  const auto store = run.open_cases();
  if (!store)
    throw UsageError(options.run +
                     " has lost its cases.db, which says what failed; accept a later run");

  std::map<std::tuple<Library, std::string, std::string>, AcceptedFinding> findings;
  store->for_each_failure([&](const CaseResult& result) {
    const auto matches = [&](const std::string& glob) {
      return glob_matches_case(glob, result.id);
    };
    if (!options.filters.empty() && std::ranges::none_of(options.filters, matches)) return;
    const CaseId id = CaseId::parse(result.id);
    findings[{id.symbol().function.library(), result.family, result.check}].add(id, result);
  });
  if (findings.empty() && !options.filters.empty())
    throw UsageError(fmt::format("no failure of {} matches the filter", options.run));
  if (!findings.empty() && run.environment.control())
    throw UsageError(
        "a failure of the host control is a fault of the harness, and cannot be accepted as a "
        "known bug");

  for (const auto& [key, finding] : findings)
    std::cout << write_entry(finding.entry(*store, std::get<0>(key), options.reason),
                             options.folder)
                     .string()
              << '\n';
  say(findings.empty()
          ? "No case of this run fails, so there is nothing to accept."
          : fmt::format("Accepted {}. Such failures are `known` in runs with --known-bugs {}",
                        counted(std::ssize(findings), "finding"), options.folder));
  const bool death = std::ranges::count(run.findings, worker_family, &Finding::family) > 0;
  if (!death || !options.filters.empty()) return nothing_new;
  say("A worker died, but no single case reproduces that. A failure without a case cannot be "
      "accepted.");
  return new_failure;
}

}  // namespace cuconform
