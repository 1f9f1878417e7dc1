#pragma once

#include "harness/cases/stored_input.hpp"
#include "harness/cases/table.hpp"
#include "harness/triage/outcome.hpp"

namespace cuconform {

// One way in which a bug shows: on these symbols and arguments, in these checks.
class Trigger {
 public:
  explicit Trigger(const JsonNode& node);

  bool covers(const CaseId& id) const;
  bool explains(const Failure& failure) const;
  bool kills_the_worker() const;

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
    bool operator==(const Sighting&) const = default;
  };
  // From the first bad version up to the fix. Old branches are patched too, so there may be
  // several.
  struct Span {
    Version from;
    std::optional<Version> fixed;
  };
  enum class Standing { confirmed, unconfirmed, fixed };

  std::string id;
  std::string title;
  Library library = Library::cublas;
  std::vector<Trigger> triggers;
  std::vector<Span> affected;
  std::vector<Sighting> seen;
  std::vector<Sighting> absent;
  std::vector<CaseId> pinned;
  std::string workaround;

  Standing standing(const Sighting& here) const;
  bool matches(const CaseId& case_id, const Failure& failure) const;
};

struct KnownBugs {
  // Every *.json of these folders. Throws UsageError.
  explicit KnownBugs(const std::vector<std::string>& folders);

  std::vector<KnownBug> bugs;
  StoredInputs inputs;
};

}  // namespace cuconform
