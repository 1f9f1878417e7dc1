// Where a known bug holds.
#include "harness/triage/known_bugs.hpp"

#include <algorithm>

#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

std::optional<Version> latest_up_to(const std::vector<KnownBug::Sighting>& sightings,
                                    Version version) {
  std::optional<Version> latest;
  for (const KnownBug::Sighting& each : sightings)
    if (each.version <= version) latest = std::max(latest, std::optional(each.version));
  return latest;
}

// Between a version that lacks a bug and the next that was tested, which has it, nobody knows.
bool may_have_begun_by(const KnownBug& bug, Version version) {
  const std::optional<Version> last_absent = latest_up_to(bug.absent, version);
  return bug.affected.empty() && last_absent != version &&
         std::ranges::any_of(bug.seen, [&](const KnownBug::Sighting& later) {
           return later.version > version && latest_up_to(bug.absent, later.version) == last_absent;
         });
}

}  // namespace

Harm harm_of_check(std::string_view check) {
  if (check == status_check || check == "next-call" || check == "graph") return Harm::refusal;
  const bool corrupts = check == crash_check || check == timeout_check ||
                        check.ends_with("guard") || check == "input-changed" || check == leak_check;
  return corrupts ? Harm::crash_or_corruption : Harm::wrong_result;
}

KnownBug::Standing KnownBug::standing(const Sighting& here) const {
  if (std::ranges::count(seen, here) > 0) return Standing::confirmed;
  if (std::ranges::count(absent, here) > 0) return Standing::fixed;
  const std::optional<Version> last_seen = latest_up_to(seen, here.version);
  if (last_seen == here.version) return Standing::unconfirmed;

  // Once it was absent it stays so, until it is seen again or an affected range begins.
  const std::optional<Version> last_absent = latest_up_to(absent, here.version);
  const bool gone = last_absent > last_seen;
  if (affected.empty()) return gone ? Standing::fixed : Standing::unconfirmed;
  for (const Span& span : affected)
    if (span.includes(here.version) && (!gone || span.from > last_absent))
      return Standing::unconfirmed;
  return std::ranges::min(affected, {}, &Span::from).from > here.version ? Standing::too_early
                                                                         : Standing::fixed;
}

std::optional<KnownBug::Standing> KnownBug::standing_on(const Platform& platform) const {
  auto version = platform.versions.find(library);
  // A run of a part alone does not load the whole, which has the same version.
  if (version == platform.versions.end())
    version = std::ranges::find(platform.versions, library,
                                [](const auto& each) { return each.first.whole(); });
  if (version == platform.versions.end()) return std::nullopt;
  const auto is_here = [&](const Architecture& each) {
    return !platform.capability || each.includes(*platform.capability);
  };
  if (!architectures.empty() && std::ranges::none_of(architectures, is_here))
    return Standing::other_architecture;
  return standing({version->second, platform.gpu});
}

bool KnownBug::may_show_on(const Platform& platform) const {
  return standing_on(platform).value_or(Standing::fixed) <= Standing::unconfirmed;
}

KnownBug::Expectation KnownBug::expectation(Version version) const {
  if (std::ranges::count(seen, version, &Sighting::version) > 0) return Expectation::expected;
  if (standing({version}) != Standing::unconfirmed)
    return may_have_begun_by(*this, version) ? Expectation::possible : Expectation::not_expected;
  return affected.empty() ? Expectation::possible : Expectation::expected;
}

const KnownBug::Sighting* KnownBug::first_absence() const {
  if (seen.empty()) return nullptr;
  const Version last_seen = std::ranges::max(seen, {}, &Sighting::version).version;
  const Sighting* first = nullptr;
  for (const Sighting& each : absent)
    if (each.version > last_seen && (first == nullptr || each.version < first->version))
      first = &each;
  return first;
}

std::set<std::string> KnownBug::symbols() const {
  std::set<std::string> names;
  for (const Trigger& trigger : triggers) names.merge(trigger.symbols());
  return names;
}

std::vector<std::string> KnownBug::architecture_names() const {
  std::vector<std::string> names(architectures.size());
  std::ranges::transform(architectures, names.begin(), &Architecture::name);
  return names;
}

bool KnownBug::covers(const CaseId& case_id) const {
  return std::ranges::any_of(triggers,
                             [&](const Trigger& trigger) { return trigger.covers(case_id); });
}

bool KnownBug::needs_an_illegal_argument() const {
  return !pinned.empty() &&
         std::ranges::all_of(pinned, [](const CaseId& each) { return each[axis::illegal] != 0; });
}

const KnownBug* KnownBugs::find(std::string_view id) const {
  const auto found = std::ranges::find(bugs, id, &KnownBug::id);
  return found == bugs.end() ? nullptr : &*found;
}

}  // namespace cuconform
