// The parts of a known bug's file, from failures that were seen.
#pragma once

#include <set>

#include "harness/run/environment.hpp"

namespace cuconform {

// Where one kind of failure was seen. Stored input has no class, so it is told by its measures.
class SeenOn {
 public:
  void add(const CaseId& id, const Failure& failure);
  // On every axis of the symbol but the seed, it allows the values that were seen.
  Json trigger(const Symbol& symbol, const std::string& check,
               const std::vector<std::string>& symptoms) const;

 private:
  std::set<std::string> symbols_;
  std::map<const Axis*, std::set<Index>> values_;
  std::map<std::string, std::set<Index>> measures_;
};

// The value of "seen".
Json seen_in(const Environment& environment, Library library);

// Each member and each trigger gets a line.
std::string entry_text(const Json& entry);

}  // namespace cuconform
