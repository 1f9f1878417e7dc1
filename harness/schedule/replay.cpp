#include "harness/schedule/replay.hpp"

#include <fmt/format.h>

#include "harness/platform/installation.hpp"
#include "harness/render/progress.hpp"
#include "harness/results/store/input_folder.hpp"
#include "harness/schedule/prober.hpp"
#include "harness/triage/hazards.hpp"

namespace cuconform {
namespace {

bool agree_on(const Environment::Fields& a, const Environment::Fields& b, std::string_view field) {
  const auto part_of = [&](Environment::Fields all) {
    std::erase_if(all, [&](const auto& each) { return !each.first.starts_with(field); });
    return all;
  };
  return part_of(a) == part_of(b);
}

// Gives what else differs. Throws CannotRun.
std::string require_the_baselines_libraries(const RunSummary& base, const Environment& here) {
  const Environment::Fields& fields = here.fields();
  if (here.gpu() != base.environment.gpu())
    throw CannotRun(fmt::format("the GPU here is {}, not {}", here.gpu(), base.environment.gpu()));
  if (!agree_on(fields, base.environment.fields(), "libraries."))
    throw CannotRun(
        fmt::format("{} no longer holds the baseline's libraries", base.settings.toolkit));
  if (here.driver() != base.environment.driver()) return "driver";
  return here.cuda_variables() == base.environment.cuda_variables() ? "" : "environment variables";
}

void replay_cases(const RunSummary& base, const RunSettings& settings,
                  const std::vector<std::string>& ids, double seconds, Replayed& replayed) {
  std::error_code error;
  if (!std::filesystem::exists(base.settings.toolkit, error))
    throw CannotRun("the baseline's toolkit is not on this machine");
  std::vector<CaseId> cases;
  std::set<std::string> symbols;
  for (const std::string& id : ids)
    symbols.insert(cases.emplace_back(CaseId::parse(id)).symbol().name());
  message::Setup setup{base.settings.toolkit,
                       {symbols.begin(), symbols.end()},
                       bug_folders(settings.site_bug_folders)};
  if (!settings.inputs_folder.empty()) setup.inputs = load_inputs(settings.inputs_folder);
  const KnownBugs known(setup.bug_folders);

  Prober prober(setup);
  const Environment here = prober.restart();
  replayed.unlike_the_baseline = require_the_baselines_libraries(base, here);
  say(fmt::format("Replaying cases that the baseline never saw on {}", here.label()));
  const Hazards hazards(known.bugs, here.platform());
  const Deadline deadline(seconds);
  for (const CaseId& id : cases) {
    if (deadline.passed()) throw CannotRun("the time ran out; --replay-seconds gives more");
    if (hazards.bug_that_hangs(id)) {
      replayed.why_not_all = "they are known to hang the GPU";
      continue;
    }
    const Outcome outcome = prober.run_alone({id}, settings.timeout_seconds);
    replayed.results[id.text()] = judge(id, outcome, known.bugs, here.platform());
    if (outcome.fails(timeout_check)) throw CannotRun(id.text() + " hung there");
  }
}

}  // namespace

Replayed replay_on_baseline(const RunSummary& base, const RunSummary& now,
                            const std::vector<std::string>& ids, double seconds) {
  const RunSettings settings = now.open_cases()->settings();
  Replayed replayed;
  // The comparison stands without it, and says why.
  try {
    replay_cases(base, settings, ids, seconds, replayed);
  } catch (const CannotRun& error) {
    replayed.why_not_all = error.what();
  } catch (const UsageError& error) {
    replayed.why_not_all = error.what();
  }
  return replayed;
}

}  // namespace cuconform
