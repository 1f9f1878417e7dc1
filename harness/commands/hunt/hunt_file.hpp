// A run's hunt.json: what it takes to go on with the search, and the causes found so far.
#pragma once

#include "harness/commands/hunt/causes.hpp"
#include "harness/schedule/selection.hpp"

namespace cuconform {

struct HuntFile {
  // Without the causes, the seed and the shard. Throws UsageError.
  static HuntFile read(const std::filesystem::path& run);
  // Throws CannotRun.
  void write(const std::filesystem::path& run) const;

  SelectionOptions selection;
  bool enters_known_bugs = false;
  double seconds = 0;
  double searched = 0;
  std::vector<Cause> causes;
};

std::filesystem::path hunt_file_of(const std::filesystem::path& run);

}  // namespace cuconform
