// What `check` has to say, for people and as JSON.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/model/errors.hpp"

namespace cuconform {

struct KnownBug;

struct RoutineAnswer {
  enum class Result { right, wrong, invalid_input, skipped, unavailable };
  struct Bug {
    explicit Bug(const KnownBug& entry);

    std::string id;
    std::string title;
    std::string workaround;
  };

  std::string symbol;  // or the operation, for a result that the user gave
  std::string type;
  std::string axes;
  std::string toolkit;  // empty for a result that the user gave
  Result result = Result::right;
  std::string check;  // the one that failed
  std::optional<Bug> known_bug;
  std::string detail;
  std::string in_words = "right";
};

struct CheckAnswer {
  ExitStatus status = nothing_new;
  std::vector<std::string> runs;  // their folders
  std::vector<RoutineAnswer> routines;
  std::set<std::string> warnings;
  std::set<std::string> notes;
  std::string error;  // why there is no verdict, or why the input is invalid
};

// A line for each routine, and then the known bugs with their workarounds.
std::string answers_as_text(const std::vector<RoutineAnswer>& routines);
std::string answer_as_json(const CheckAnswer& answer);

}  // namespace cuconform
