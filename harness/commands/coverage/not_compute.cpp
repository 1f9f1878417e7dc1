#include "harness/commands/coverage/not_compute.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "harness/model/text/json_file.hpp"
#include "harness/platform/installation.hpp"

namespace cuconform {

std::vector<std::string> not_compute_globs() {
  const JsonNode file = JsonNode::read(suites_folder() / "not_compute.json");
  std::vector<std::string> globs;
  for (const auto& [reason, prefixes] : file.members())
    for (const auto& [prefix, endings] : prefixes.members())
      for (const std::string& ending : endings.texts()) globs.push_back(prefix + ending);
  return globs;
}

// Letter case counts here: it tells a getter from a routine whose name starts with "Get".
bool is_compute_symbol(const std::string& name, const std::vector<std::string>& not_compute) {
  return std::ranges::none_of(not_compute, [&](const std::string& glob) {
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
  });
}

}  // namespace cuconform
