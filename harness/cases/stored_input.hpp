#pragma once

#include "harness/cases/case.hpp"
#include "harness/cases/json_file.hpp"

namespace cuconform {

// The inputs that a case id can name with `data=`.
class StoredInputs {
 public:
  // {"name": {"A": [member, ...]}}; a member is a list of rows, and an entry a number or [re, im].
  void add(const JsonNode& data);
  // nullptr for a case with generated input. Throws UsageError for an unknown name.
  const StoredInput* find(const CaseId& id) const;
  // Parses the id, and makes sure that its stored input exists and fits. Throws UsageError.
  CaseId parse_case(std::string_view text) const;

 private:
  std::map<std::string, StoredInput> inputs_;
};

}  // namespace cuconform
