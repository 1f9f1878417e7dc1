#include "harness/model/cases/heuristic.hpp"

namespace cuconform {
namespace {

std::map<std::string_view, Heuristic>& heuristics() {
  static std::map<std::string_view, Heuristic> by_family;
  return by_family;
}

}  // namespace

HeuristicRegistration::HeuristicRegistration(Heuristic heuristic) {
  heuristics().emplace(heuristic.family, heuristic);
}

const Heuristic* heuristic_of(const Symbol& symbol) {
  const auto found = heuristics().find(symbol.family);
  return found == heuristics().end() ? nullptr : &found->second;
}

}  // namespace cuconform
