#include "harness/commands/bugs/bug_survey.hpp"

#include <fmt/format.h>

#include "harness/model/cases/routine_name.hpp"
#include "harness/model/environment.hpp"
#include "harness/model/library.hpp"
#include "harness/model/text/names.hpp"
#include "harness/platform/examination.hpp"
#include "harness/platform/installation.hpp"

namespace cuconform {
namespace {

using SymbolsByFunction = std::map<std::string, std::set<std::string>>;

SymbolsByFunction read_frameworks() {
  SymbolsByFunction functions;
  for (const auto& [name, globs] : JsonNode::read(suites_folder() / "frameworks.json").members())
    for (const Symbol* symbol : symbols_in(globs)) functions[name].insert(symbol->name());
  return functions;
}

std::vector<std::string> functions_reaching(const KnownBug& bug, const SymbolsByFunction& all) {
  // A framework checks the arguments before it calls.
  if (bug.needs_an_illegal_argument()) return {};
  const std::set<std::string> symbols = bug.symbols();
  std::vector<std::string> functions;
  for (const auto& [name, called] : all)
    if (std::ranges::any_of(called,
                            [&](const std::string& each) { return symbols.contains(each); }))
      functions.push_back(name);
  return functions;
}

SurveyedToolkit toolkit_of_release(const std::string& text, Version release) {
  const bool names_the_update = std::ranges::count(text, '.') > 1;
  SurveyedToolkit toolkit{.name = text, .release = release.major_minor()};
  for (const Version cuda : recorded_releases()) {
    if (names_the_update ? cuda != release : cuda.major_minor() != toolkit.release) continue;
    auto& versions = toolkit.updates.emplace_back();
    for (const Library library : all_libraries())
      if (const auto version = library.version_in(cuda)) versions[library] = *version;
  }
  if (toolkit.updates.empty() || text.find('.') == std::string::npos)
    throw UsageError(fmt::format(
        "the libraries of CUDA {} are not on record. Give the toolkit's path, or one of {}.", text,
        fmt::join(releases_since({}), ", ")));
  return toolkit;
}

SurveyedToolkit toolkit_at(const std::string& path, const KnownBugs& known) {
  if (same_name(path, host_control))
    throw UsageError("known bugs apply only to NVIDIA's libraries; the host control has none");
  const Toolkit toolkit = find_toolkit(path);
  const Examination found = examine_toolkit(toolkit);
  const auto versions = library_versions(found);
  for (const KnownBug& bug : known.bugs)
    if (toolkit.files.contains(bug.library) && !versions.contains(bug.library))
      throw CannotRun(fmt::format("lib{} of {} cannot be loaded; `cuconform doctor` says why",
                                  bug.library->name, toolkit.root.string()));
  const std::string release = found["release"].is_null() ? "" : found["release"].get<std::string>();
  return {release.empty() ? toolkit.root.string() : release, toolkit.root, release, {versions}};
}

std::vector<SurveyedToolkit> toolkits_named(const std::vector<std::string>& given,
                                            const KnownBugs& known) {
  std::vector<SurveyedToolkit> toolkits;
  std::map<std::string, int> namesakes;
  for (const std::string& text : given) {
    const auto release = std::filesystem::exists(text) ? std::nullopt : Version::parse(text);
    toolkits.push_back(release ? toolkit_of_release(text, *release) : toolkit_at(text, known));
    ++namesakes[toolkits.back().name];
  }
  for (SurveyedToolkit& toolkit : toolkits)
    if (namesakes[toolkit.name] > 1 && !toolkit.root.empty()) toolkit.name = toolkit.root;
  return toolkits;
}

// The gravest among the updates, since the user may have any of them.
BugState state_in(const SurveyedToolkit& toolkit, const KnownBug& bug) {
  BugState state;
  for (const auto& versions : toolkit.updates) {
    const auto version = versions.find(bug.library);
    if (version == versions.end()) continue;
    const auto kind = static_cast<BugState::Kind>(bug.expectation(version->second));
    if (kind <= state.kind)
      state = {kind, version->second};
    else
      state.fixed_by_an_update = kind == BugState::not_expected;
  }
  return state;
}

// Whether a bug is wanted by this glob. A misspelt name must not read as "no bug".
std::function<bool(const SurveyedBug&)> bug_filter(const std::string& glob, const KnownBugs& known,
                                                   const SymbolsByFunction& functions) {
  const auto matches = [glob](const std::string& name) { return glob_matches(glob, name); };
  std::set<std::string> symbols;
  for (const Symbol& symbol : catalog())
    if (matches(symbol.name()) || matches(routine_name(symbol))) symbols.insert(symbol.name());
  if (symbols.empty() && std::ranges::none_of(known.bugs, matches, &KnownBug::id) &&
      std::ranges::none_of(functions, matches, &SymbolsByFunction::value_type::first))
    throw UsageError(fmt::format(
        "--filter {} matches no known bug, symbol or routine, and no function that is listed in {}",
        glob, (suites_folder() / "frameworks.json").string()));
  return [matches, symbols](const SurveyedBug& bug) {
    return matches(bug.entry->id) || std::ranges::any_of(bug.functions, matches) ||
           std::ranges::any_of(bug.entry->symbols(),
                               [&](const std::string& name) { return symbols.contains(name); });
  };
}

}  // namespace

std::string_view BugState::name() const {
  constexpr std::array names{"expected", "possible", "not-expected", "no-library"};
  return names.at(kind);
}

std::string SurveyedBug::title() const {
  const std::vector<std::string> names = entry->architecture_names();
  if (names.empty()) return entry->title;
  return fmt::format("{} (known on these GPUs: {})", entry->title, fmt::join(names, ", "));
}

BugSurvey::BugSurvey(const KnownBugs& known, const BugQuery& query) {
  std::vector<std::string_view> ids(known.bugs.size());
  std::ranges::transform(known.bugs, ids.begin(), &KnownBug::id);
  std::set<const KnownBug*> named;
  for (const std::string& id : query.ids)
    named.insert(&known.bugs[position_of("known bug", id, ids)]);
  const SymbolsByFunction functions = read_frameworks();
  std::vector<std::function<bool(const SurveyedBug&)>> filters;
  filters.reserve(query.filters.size());
  for (const std::string& glob : query.filters)
    filters.push_back(bug_filter(glob, known, functions));
  toolkits = toolkits_named(query.toolkits, known);
  std::map<const KnownBug*, MetBug> met;
  if (!query.workload.empty())
    for (MetBug& each : bugs_met_by(workload.emplace(Workload::read(query.workload)).calls, known))
      met.emplace(each.bug, std::move(each));

  for (const KnownBug& entry : known.bugs) {
    SurveyedBug bug{&entry, functions_reaching(entry, functions)};
    if (met.contains(&entry)) bug.met = met.at(&entry);
    if ((workload && !bug.met) || (!named.empty() && !named.contains(&entry)) ||
        (!query.harms.empty() && !query.harms.contains(entry.harm)) ||
        (!filters.empty() &&
         std::ranges::none_of(filters, [&](const auto& wants) { return wants(bug); })))
      continue;
    for (const SurveyedToolkit& toolkit : toolkits) bug.states.push_back(state_in(toolkit, entry));
    bugs.push_back(std::move(bug));
  }
  std::ranges::sort(bugs, {}, [](const SurveyedBug& bug) {
    BugState::Kind gravest = BugState::no_library;
    for (const BugState& state : bug.states) gravest = std::min(gravest, state.kind);
    return std::tuple(bug.entry->harm, gravest, bug.entry);
  });
}

std::vector<std::string> releases_since(Version oldest) {
  std::vector<std::string> names;
  for (const Version each : recorded_releases())
    if (each >= oldest && (names.empty() || names.back() != each.major_minor()))
      names.push_back(each.major_minor());
  return names;
}

}  // namespace cuconform
