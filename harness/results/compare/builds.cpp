#include "harness/results/compare/builds.hpp"

#include <fmt/format.h>

namespace cuconform {

std::vector<std::string> build_differences(const RunSummary& run, const RunSummary& other) {
  std::vector<std::string> differences;
  if (run.environment.fields() == other.environment.fields()) return differences;
  for (const Library library : all_libraries())
    for (const auto& [trait, word] : {std::pair{"version", ""}, {"hash", "build "}}) {
      const std::string field = fmt::format("libraries.{}.{}", library->name, trait);
      if (!run.environment.fields().contains(field) ||
          !other.environment.fields().contains(field) ||
          run.environment.fields().at(field) == other.environment.fields().at(field))
        continue;
      differences.push_back(
          fmt::format("{} {}{}", library->name, word, run.environment.fields().at(field)));
      break;
    }
  const auto own = run.environment.cuda_variables();
  const auto others = other.environment.cuda_variables();
  for (const auto& [name, value] : own)
    if (!others.contains(name) || others.at(name) != value)
      differences.push_back(fmt::format("{}={}", name, value));
  for (const auto& [name, value] : others)
    if (!own.contains(name)) differences.push_back(name + " unset");
  return differences;
}

bool same_release(const RunSummary& a, const RunSummary& b) {
  return std::tie(a.environment.gpu(), a.environment.toolkit(), a.environment.driver()) ==
         std::tie(b.environment.gpu(), b.environment.toolkit(), b.environment.driver());
}

bool same_environs(const RunSummary& a, const RunSummary& b) {
  return same_release(a, b) && build_differences(a, b).empty();
}

}  // namespace cuconform
