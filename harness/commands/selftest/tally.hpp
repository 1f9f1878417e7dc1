// What a selftest planted and caught, and its two outputs.
#pragma once

#include <map>
#include <set>

#include "harness/commands/selftest/fault_injector.hpp"

namespace cuconform {

struct FaultTally {
  Index planted = 0;
  Index caught = 0;
  Index on_the_device_too = 0;
  std::map<std::string_view, std::set<std::string>> not_applicable;  // the operands, by reason
};

struct SymbolTally {
  void add(const CaseId& id, const std::vector<InjectedFault>& injected);
  // Without listing the case among the specimens.
  void count(const std::string& id, const InjectedFault& injection);

  std::string symbol;
  std::vector<std::string> cases;
  std::array<FaultTally, fault_names.size()> faults;
  std::vector<std::pair<std::string, InjectedFault>> survivors;  // each with its case
};

// `device` names where the project's own kernels ran.
std::string tallies_json(const std::vector<SymbolTally>& tallies, const std::string& device);
std::string tallies_text(const std::vector<SymbolTally>& tallies, const std::string& device);

}  // namespace cuconform
