#pragma once

#include <set>

#include "harness/cases/stored_input.hpp"
#include "harness/cases/table.hpp"
#include "harness/triage/outcome.hpp"

namespace cuconform {

// What known bugs depend on. The host control has no library versions, so no bug applies to it.
struct Platform {
  bool control = false;
  std::string gpu;
  std::map<Library, Version> versions;
};

// One way in which a bug shows: on these symbols and arguments, in these checks.
class Trigger {
 public:
  explicit Trigger(const JsonNode& node);

  bool covers(const CaseId& id) const;
  bool explains(const Failure& failure) const;
  bool kills_the_worker() const;
  std::set<std::string> symbols() const;

 private:
  struct Bounds {
    std::string property;
    Index from;
    Index to;
  };
  std::map<const Symbol*, std::vector<std::pair<std::size_t, ValueList>>> arguments_;
  std::vector<std::string> checks_;
  std::vector<std::string> symptoms_;
  std::vector<Bounds> input_;
};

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
  };
  enum class Standing { confirmed, unconfirmed, fixed };
  enum class Expectation { expected, possible, not_expected };

  std::string id;
  std::string title;
  Library library = Library::cublas;
  std::vector<Trigger> triggers;
  std::vector<Span> affected;
  std::vector<Sighting> seen;
  std::vector<Sighting> absent;
  std::vector<CaseId> pinned;
  Tier tier = Tier::quick;  // of the pinned cases
  std::string workaround;
  std::string reason;  // for which a site lives with it
  std::string folder;
  std::vector<std::string> sources;
  std::string reproducer;  // the path of a hand-written one
  bool hangs = false;      // a GPU, so that its cases are opt-in

  Standing standing(const Sighting& here) const;
  // Nothing if the platform lacks its library.
  std::optional<Standing> standing_on(const Platform& platform) const;
  // From the version alone, whatever the GPU.
  Expectation expectation(Version version) const;
  std::set<std::string> symbols() const;
  bool covers(const CaseId& case_id) const;
  bool matches(const CaseId& case_id, const Failure& failure) const;
};

struct KnownBugs {
  // Every *.json of these folders. Throws UsageError.
  explicit KnownBugs(const std::vector<std::string>& folders);

  // Null if there is none.
  const KnownBug* find(std::string_view id) const;

  std::vector<KnownBug> bugs;
  StoredInputs inputs;
};

// The `inputs` of KnownBugs, without the time that reading the triggers takes.
StoredInputs stored_inputs_of_bugs(const std::vector<std::string>& folders);

}  // namespace cuconform
