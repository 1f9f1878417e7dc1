#include "harness/commands/coverage/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/commands/coverage/not_compute.hpp"
#include "harness/model/text/names.hpp"
#include "harness/platform/toolkit/shared_object.hpp"
#include "harness/schedule/selection.hpp"

namespace cuconform {
namespace {

void narrow_coverage(std::vector<LibraryCoverage>& libraries,
                     const std::vector<std::string>& filters) {
  std::set<std::string> used;
  const auto is_unwanted = [&](const std::string& name) {
    bool wanted = false;
    for (const std::string& glob : filters)
      if (glob_matches(glob, name)) {
        wanted = true;
        used.insert(glob);
      }
    return !wanted;
  };
  for (LibraryCoverage& each : libraries)
    for (auto* names : {&each.covered, &each.untested, &each.lacking})
      std::erase_if(*names, is_unwanted);
  // A misspelt filter must not give an all-clear.
  for (const std::string& glob : filters)
    if (!used.contains(glob))
      throw UsageError(
          fmt::format("--filter {} matches no compute symbol of the toolkit or the suites", glob));
}

}  // namespace

std::vector<LibraryCoverage> coverage_of(const Toolkit& toolkit,
                                         const std::vector<std::string>& filters) {
  const auto not_compute = not_compute_globs();
  const Selection quick({}, KnownBugs(bug_folders({})));
  const std::set<std::string> tested(quick.symbols().begin(), quick.symbols().end());

  std::vector<LibraryCoverage> libraries;
  for (const Library library : tested_libraries()) {
    LibraryCoverage found{library};
    std::set<std::string> exported;
    if (toolkit.files.contains(library)) {
      found.file = toolkit.files.at(library);
      exported = exported_functions(found.file);
    }
    for (const std::string& name : exported)
      if (is_compute_symbol(name, not_compute))
        (tested.contains(name) ? found.covered : found.untested).insert(name);
    for (const Symbol& symbol : catalog())
      if (symbol.function.library() == library && !exported.contains(symbol.name()))
        found.lacking.insert(symbol.name());
    libraries.push_back(std::move(found));
  }
  if (!filters.empty()) narrow_coverage(libraries, filters);
  return libraries;
}

}  // namespace cuconform
