// Known bugs from their files.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/model/parallel.hpp"
#include "harness/model/text/names.hpp"
#include "harness/triage/known_bugs.hpp"

namespace cuconform {
namespace {

Version read_version(const JsonNode& node) {
  // As a number, 11.10 would be 11.1.
  if (!node.dump().starts_with('"')) node.fail("write a version in quotes, such as \"12.6.3\"");
  const auto version = Version::parse(node.text());
  if (!version) node.fail(fmt::format("'{}' is not a version such as \"12.6.3\"", node.text()));
  return *version;
}

std::string text_at(const JsonNode& node, std::string_view key) {
  const auto value = node.find(key);
  return value ? value->text() : "";
}

std::vector<KnownBug::Sighting> read_sightings(const JsonNode& entry, std::string_view key) {
  std::vector<KnownBug::Sighting> sightings;
  for (const JsonNode& node : entry.items_at(key)) {
    node.allow_keys({"version", "gpu", "cuda"});
    sightings.push_back(
        {read_version(node.at("version")), node.at("gpu").text(), text_at(node, "cuda")});
  }
  return sightings;
}

KnownBug::Span read_span(const JsonNode& node) {
  node.allow_keys({"from", "fixed", "cuda"});
  KnownBug::Span span{.cuda = text_at(node, "cuda")};
  if (const auto from = node.find("from")) span.from = read_version(*from);
  if (const auto fixed = node.find("fixed")) span.fixed = read_version(*fixed);
  if (span.fixed && *span.fixed <= span.from)
    node.fail("'fixed' must be a later version than 'from'");
  return span;
}

Library read_library(const JsonNode& node) {
  return node.here([name = node.text()] { return library_named(name); });
}

template <class Enum>
Enum read_choice(const JsonNode& node, std::string_view what,
                 const std::vector<std::string_view>& names) {
  return static_cast<Enum>(
      node.here([&, name = node.text()] { return position_of(what, name, names); }));
}

Race race_of(const JsonNode& entry) {
  const auto race = entry.find("race");
  return race ? read_choice<Race>(*race, "race", {"none", "threads", "default-stream"})
              : Race::none;
}

Harm harm_of(const JsonNode& entry) {
  if (const auto harm = entry.find("harm")) return read_choice<Harm>(*harm, "harm", harm_names);
  Harm worst = Harm::status_only;
  for (const JsonNode& trigger : entry.at("triggers").items())
    for (const std::string& check : trigger.at("checks").texts())
      worst = std::min(worst, harm_of_check(check));
  return worst;
}

KnownBug read_known_bug(const JsonNode& entry, const std::filesystem::path& folder,
                        const StoredInputs& inputs) {
  KnownBug bug{entry.at("id").text(), entry.at("title").text(), read_library(entry.at("library"))};
  if (!is_plain_name(bug.id)) entry.at("id").fail(plain_name_rule);
  for (const JsonNode& node : entry.at("triggers").items()) bug.triggers.emplace_back(node);
  bug.harm = harm_of(entry);
  for (const JsonNode& node : entry.items_at("architectures"))
    bug.architectures.push_back(
        node.here([text = node.text()] { return Architecture::parse(text); }));
  for (const JsonNode& node : entry.items_at("affected")) bug.affected.push_back(read_span(node));
  bug.seen = read_sightings(entry, "seen");
  bug.absent = read_sightings(entry, "absent");
  bug.reason = text_at(entry, "reason");
  bug.folder = folder;
  bug.workaround = text_at(entry, "workaround");
  for (const JsonNode& node : entry.items_at("sources")) bug.sources.push_back(node.text());
  if (const auto reproducer = entry.find("reproducer"))
    bug.reproducer = folder / reproducer->text();
  if (const auto hangs = entry.find("hangs")) bug.hangs = hangs->boolean();
  if (const auto flag = entry.find("intermittent")) bug.intermittent = flag->boolean();
  bug.intermittent = race_of(entry) != Race::none || bug.intermittent;
  if (const auto tier = entry.find("tier")) bug.tier = read_choice<Tier>(*tier, "tier", tier_names);
  for (const JsonNode& node : entry.items_at("pinned")) {
    const CaseId id = node.here([&, text = node.text()] { return inputs.parse_case(text); });
    if (!bug.covers(id)) node.fail("no trigger covers this case");
    bug.pinned.push_back(id);
  }
  return bug;
}

}  // namespace

KnownBugs::KnownBugs(const std::vector<std::string>& folders) {
  std::vector<std::pair<JsonNode, std::string>> entries;  // each with its folder
  std::set<std::string> ids;
  for (const auto& folder : folders)
    for (const auto& file : json_files_in(folder)) {
      const JsonNode entry = JsonNode::read(file);
      entry.require_format(2);
      entry.allow_keys(
          {"id",    "title",        "library", "harm", "triggers",   "architectures", "affected",
           "seen",  "absent",       "pinned",  "data", "reproducer", "sources",       "workaround",
           "hangs", "intermittent", "race",    "tier", "reason",     "format"});
      if (!ids.insert(entry.at("id").text()).second)
        entry.at("id").fail("another known bug has this id");
      if (const auto data = entry.find("data")) inputs.add(*data);
      entries.emplace_back(entry, folder);
    }
  // Checking the triggers is most of what a short command does.
  std::vector<std::unique_ptr<KnownBug>> read(entries.size());
  for_each_in_parallel(entries.size(), 16, [&](std::size_t i) {
    read[i] =
        std::make_unique<KnownBug>(read_known_bug(entries[i].first, entries[i].second, inputs));
  });
  for (const auto& bug : read) bugs.push_back(std::move(*bug));
  std::ranges::sort(bugs, {}, [](const KnownBug& bug) { return std::tie(bug.harm, bug.id); });
}

BugsForWorker::BugsForWorker(const std::vector<std::string>& folders) {
  for (const auto& folder : folders)
    for (const auto& file : json_files_in(folder)) {
      const JsonNode entry = JsonNode::read(file);
      if (const auto data = entry.find("data")) inputs.add(*data);
      if (const Race race = race_of(entry); race != Race::none)
        for (const JsonNode& trigger : entry.at("triggers").items())
          for (const Symbol* symbol : Trigger::symbols_named_in(trigger))
            races.emplace(symbol, race);
    }
}

}  // namespace cuconform
