#pragma once

#include "harness/model/cases/stored_input.hpp"
#include "harness/model/environment.hpp"
#include "harness/triage/architecture.hpp"
#include "harness/triage/trigger.hpp"

namespace cuconform {

// The worst first.
enum class Harm { wrong_result, crash_or_corruption, wrong_on_special_input, refusal, status_only };
inline const std::vector<std::string_view> harm_names{
    "wrong-result", "crash-or-corruption", "wrong-on-special-input", "refusal", "status-only"};
inline std::string_view name_of(Harm harm) { return harm_names.at(static_cast<std::size_t>(harm)); }
// The worst that a failure of this check can be.
Harm harm_of_check(std::string_view check);

struct KnownBug {
  // Where it was looked for.
  struct Sighting {
    Version version;
    std::string gpu;
    std::string cuda;  // the release, as a note

    bool operator==(const Sighting& other) const {
      return version == other.version && gpu == other.gpu;
    }
  };
  // From the first bad version up to the fix. Old branches are patched too, so there may be
  // several.
  struct Span {
    Version from;
    std::optional<Version> fixed;
    std::string cuda;

    bool includes(Version version) const { return from <= version && (!fixed || version < *fixed); }
  };
  // Only the first two excuse a failure.
  enum class Standing { confirmed, unconfirmed, fixed, too_early, other_architecture };
  enum class Expectation { expected, possible, not_expected };

  std::string id;
  std::string title;
  Library library;
  Harm harm = Harm::wrong_result;
  std::vector<Trigger> triggers;
  std::vector<Architecture> architectures;  // any, if empty
  std::vector<Span> affected;
  std::vector<Sighting> seen;
  std::vector<Sighting> absent;
  std::vector<CaseId> pinned;
  Tier tier = Tier::quick;  // of the pinned cases
  std::string workaround;
  std::string reason;  // for which a site lives with it
  std::string folder;
  std::vector<std::string> sources;
  std::string reproducer;     // the path of a hand-written one
  bool hangs = false;         // a GPU, so that its cases are opt-in
  bool intermittent = false;  // the same case passes in one run and fails in the next

  Standing standing(const Sighting& here) const;
  // Nothing if the platform lacks its library.
  std::optional<Standing> standing_on(const Platform& platform) const;
  bool may_show_on(const Platform& platform) const;
  // From the version alone, whatever the GPU.
  Expectation expectation(Version version) const;
  // The earliest version without it after the last one with it. Null if there is none.
  const Sighting* first_absence() const;
  std::set<std::string> symbols() const;
  std::vector<std::string> architecture_names() const;
  bool covers(const CaseId& case_id) const;
  // As far as its pinned cases tell.
  bool needs_an_illegal_argument() const;
};

struct KnownBugs {
  // Every *.json of these folders, the worst harm first. Throws UsageError.
  explicit KnownBugs(const std::vector<std::string>& folders);

  // Null if there is none.
  const KnownBug* find(std::string_view id) const;

  std::vector<KnownBug> bugs;
  StoredInputs inputs;
};

// What a worker needs of the entries, without the time that reading their triggers takes.
struct BugsForWorker {
  explicit BugsForWorker(const std::vector<std::string>& folders);

  StoredInputs inputs;
  std::set<std::pair<const Symbol*, Race>> races;
};

}  // namespace cuconform
