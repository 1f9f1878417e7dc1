#include "harness/report/bug_list.hpp"

#include <fmt/format.h>

#include "harness/doctor/examination.hpp"
#include "harness/report/terminal.hpp"

namespace cuconform {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> expectation_words{
    {{"expected", "Expected: this version was seen to have them, or lies in their range"},
     {"possible", "Possible: seen in other versions, and nobody has tried this one"},
     {"not-expected", "Not expected: fixed, seen absent, or newer than this version"},
     {"no-library", "Not in this toolkit: it lacks their library"}}};

struct BugListing {
  const KnownBug* bug;
  std::optional<Version> version;
  std::size_t state;  // in expectation_words
};

std::string with_release(const std::string& text, const std::string& note,
                         std::string_view prefix) {
  return note.empty() ? text : fmt::format("{} ({}{})", text, prefix, note);
}

Json sightings_json(const std::vector<KnownBug::Sighting>& sightings) {
  Json list = Json::array();
  for (const auto& [version, gpu, cuda] : sightings)
    list.push_back({{"version", version.text()}, {"gpu", gpu}, {"cuda", text_or_null(cuda)}});
  return list;
}

std::vector<std::string> architecture_names(const KnownBug& bug) {
  std::vector<std::string> names(bug.architectures.size());
  std::ranges::transform(bug.architectures, names.begin(), &Architecture::name);
  return names;
}

Json bug_json(const BugListing& listing, bool has_toolkit) {
  const KnownBug& bug = *listing.bug;
  Json affected = Json::array();
  for (const auto& [from, fixed, cuda] : bug.affected)
    affected.push_back({{"from", text_or_null(from == Version() ? "" : from.text())},
                        {"fixed", text_or_null(fixed ? fixed->text() : "")},
                        {"cuda", text_or_null(cuda)}});
  Json pinned = Json::array();
  for (const CaseId& id : bug.pinned) pinned.push_back(id.text());
  return {{"id", bug.id},
          {"state", has_toolkit ? Json(expectation_words.at(listing.state).first) : Json()},
          {"symptom", bug.title},
          {"harm", name_of(bug.harm)},
          {"library", name_of(bug.library)},
          {"version", text_or_null(listing.version ? listing.version->text() : "")},
          {"symbols", bug.symbols()},
          {"workaround", text_or_null(bug.workaround)},
          {"sources", bug.sources},
          {"reproducer", text_or_null(bug.reproducer)},
          {"hangs", bug.hangs},
          {"intermittent", bug.intermittent},
          {"architectures", architecture_names(bug)},
          {"affected", affected},
          {"seen", sightings_json(bug.seen)},
          {"absent", sightings_json(bug.absent)},
          {"pinned", pinned}};
}

std::string bug_text(const KnownBug& bug) {
  std::string text = '\n' + bug.id + '\n' + field_line("symptom", bug.title);
  for (const auto& [name, value] : facts_of(bug)) text += field_line(name, value);
  const bool generated = bug.reproducer.empty() && !bug.pinned.empty();
  return text + field_line("reproducer",
                           generated ? fmt::format("{} repro {} --out DIR", program_name(), bug.id)
                                     : bug.reproducer);
}

// Throws CannotRun if a library is there and will not tell its version.
Examination examine_for_bugs(const Toolkit& toolkit, const KnownBugs& known) {
  Examination found = examine_toolkit(toolkit);
  const auto versions = library_versions(found);
  for (const KnownBug& bug : known.bugs)
    if (toolkit.files.contains(bug.library) && !versions.contains(bug.library))
      throw CannotRun(fmt::format("lib{} of {} cannot be loaded; `cuconform doctor` says why",
                                  name_of(bug.library), toolkit.root.string()));
  return found;
}

std::string toolkit_heading(const Examination& toolkit,
                            const std::map<Library, Version>& versions) {
  if (toolkit.is_null())
    return "All known bugs. With --toolkit PATH, they are held against its versions.\n";
  std::vector<std::string> libraries;
  for (const auto& [library, version] : versions)
    if (library > Library::nvjitlink)
      libraries.push_back(fmt::format("{} {}", name_of(library), version.text()));
  return fmt::format("{}: {}\n", toolkit["root"].get<std::string>(), fmt::join(libraries, ", "));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> facts_of(const KnownBug& bug) {
  std::vector<std::pair<std::string, std::string>> facts;
  const auto library = name_of(bug.library);
  facts.emplace_back("harm", name_of(bug.harm));
  if (!bug.architectures.empty())
    facts.emplace_back("GPUs", fmt::format("{}", fmt::join(architecture_names(bug), ", ")));
  for (const auto& [name, sightings] : {std::pair{"seen", &bug.seen}, {"absent", &bug.absent}})
    for (const auto& [version, gpu, cuda] : *sightings)
      facts.emplace_back(
          name, with_release(fmt::format("{} {}", library, version.text()), cuda, "CUDA ") +
                    " on " + gpu);
  for (const auto& [from, fixed, cuda] : bug.affected)
    facts.emplace_back(
        "affected",
        with_release(fmt::format("{}{}{}", library, from == Version() ? "" : " from " + from.text(),
                                 fixed ? " before " + fixed->text() : ""),
                     cuda, "CUDA: "));
  if (std::ranges::none_of(bug.affected,
                           [](const KnownBug::Span& span) { return span.fixed.has_value(); }))
    facts.emplace_back("fix", "none is known");
  if (bug.hangs) facts.emplace_back("caution", "it can hang the GPU; its cases need --allow-hangs");
  if (!bug.workaround.empty()) facts.emplace_back("workaround", bug.workaround);
  for (const std::string& source : bug.sources) facts.emplace_back("source", source);
  if (bug.sources.empty())
    facts.emplace_back("source", "found with cuconform; no public report is recorded");
  return facts;
}

void list_bugs(const KnownBugs& known, const std::optional<Toolkit>& toolkit, bool as_json,
               std::ostream& out) {
  const Examination examined = toolkit ? examine_for_bugs(*toolkit, known) : Examination();
  const auto versions = toolkit ? library_versions(examined) : std::map<Library, Version>();
  std::vector<BugListing> listings;
  for (const KnownBug& bug : known.bugs) {
    const auto version = versions.find(bug.library);
    if (version == versions.end())
      listings.push_back({&bug, std::nullopt, expectation_words.size() - 1});
    else
      listings.push_back(
          {&bug, version->second, static_cast<std::size_t>(bug.expectation(version->second))});
  }
  std::ranges::sort(listings, {},
                    [](const BugListing& each) { return std::pair(each.state, each.bug); });

  if (as_json) {
    Json bugs = Json::array();
    for (const BugListing& listing : listings)
      bugs.push_back(bug_json(listing, toolkit.has_value()));
    const Json about =
        toolkit ? Json{{"root", examined["root"]}, {"release", examined["release"]}} : Json();
    out << json_text({{"toolkit", about}, {"bugs", bugs}}, 2) << '\n';
    return;
  }
  out << toolkit_heading(examined, versions);
  for (std::size_t i = 0; i < listings.size(); ++i) {
    if (toolkit && (i == 0 || listings[i].state != listings[i - 1].state))
      out << "\n== " << expectation_words.at(listings[i].state).second << '\n';
    out << bug_text(*listings[i].bug);
  }
}

}  // namespace cuconform
