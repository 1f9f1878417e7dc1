#include "harness/triage/known_bugs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "harness/cases/names.hpp"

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

bool read_flag(const JsonNode& node) {
  const std::string typed = node.dump();
  if (typed != "true" && typed != "false") node.fail("write true or false, without quotes");
  return typed == "true";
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
  if (span.fixed && *span.fixed <= span.from) node.fail("the fix must come after 'from'");
  return span;
}

Library read_library(const JsonNode& node) {
  std::vector<std::string_view> names(all_libraries.size());
  std::ranges::transform(all_libraries, names.begin(), [](Library each) { return name_of(each); });
  return all_libraries.at(
      node.here([&, name = node.text()] { return position_of("library", name, names); }));
}

// A family declares some checks only for some shapes and options, so several are recorded.
std::vector<CaseId> sample_cases(const Symbol& symbol) {
  CaseId square(symbol);
  for (const Axis* size : symbol.sizes()) square = square.with(*size, 2);
  std::vector<CaseId> cases{square, square.with(*symbol.axes[0], 3)};
  for (const Axis* axis : symbol.axes) {
    const Index next = axis->default_value.value_or(axis->highest) + 1;
    const Index last = axis->choices.empty() || axis == &axis::matrix
                           ? std::min(next, axis->highest)
                           : axis->highest;
    for (Index value = next; value <= last; ++value)
      if (CaseId varied = square.with(*axis, value); !varied.objection())
        cases.push_back(std::move(varied));
  }
  return cases;
}

// Stops once the wanted one is among them.
std::vector<std::string_view> checks_of(const std::vector<const Symbol*>& symbols,
                                        const std::string& wanted) {
  std::vector<std::string_view> names = checks_of_every_call;
  for (const Symbol* symbol : symbols)
    for (const CaseId& id : sample_cases(*symbol)) {
      if (std::ranges::count(names, wanted) > 0) return names;
      for (const NamedCheck& check : Case::record(id, nullptr, std::nullopt).checks)
        if (std::ranges::count(names, check.name) == 0) names.push_back(check.name);
    }
  return names;
}

KnownBug read_known_bug(const JsonNode& entry, const std::filesystem::path& folder,
                        const StoredInputs& inputs) {
  KnownBug bug{entry.at("id").text(), entry.at("title").text(), read_library(entry.at("library"))};
  if (!is_plain_name(bug.id)) entry.at("id").fail(plain_name_rule);
  for (const JsonNode& node : entry.at("triggers").items()) bug.triggers.emplace_back(node);
  for (const JsonNode& node : entry.items_at("affected")) bug.affected.push_back(read_span(node));
  bug.seen = read_sightings(entry, "seen");
  bug.absent = read_sightings(entry, "absent");
  bug.reason = text_at(entry, "reason");
  bug.folder = folder;
  bug.workaround = text_at(entry, "workaround");
  for (const JsonNode& node : entry.items_at("sources")) bug.sources.push_back(node.text());
  if (const auto reproducer = entry.find("reproducer"))
    bug.reproducer = folder / reproducer->text();
  if (const auto hangs = entry.find("hangs")) bug.hangs = read_flag(*hangs);
  if (const auto tier = entry.find("tier"))
    bug.tier = static_cast<Tier>(
        tier->here([name = tier->text()] { return position_of("tier", name, tier_names); }));
  for (const JsonNode& node : entry.items_at("pinned")) {
    const CaseId id = node.here([&, text = node.text()] { return inputs.parse_case(text); });
    if (!bug.covers(id)) node.fail("no trigger covers this case");
    bug.pinned.push_back(id);
  }
  return bug;
}

}  // namespace

Trigger::Trigger(const JsonNode& node) {
  node.allow_keys({"symbols", "when", "input", "checks", "symptom"});
  const auto symbols = symbols_in(node.at("symbols"));
  checks_ = node.at("checks").texts();
  for (const std::string& check : checks_)
    node.at("checks").here([&] { position_of("check", check, checks_of(symbols, check)); });
  if (const auto symptom = node.find("symptom")) symptoms_ = symptom->texts();

  for (const Symbol* symbol : symbols) {
    auto& arguments = arguments_[symbol];
    for (const auto& [name, values] : node.members_at("when")) {
      const std::size_t position =
          values.here([&] { return position_of("axis", name, symbol->axis_names()); });
      arguments.emplace_back(position, ValueList(*symbol->axes[position], values, {}));
    }
  }
  for (const auto& [name, range] : node.members_at("input")) {
    range.allow_keys({"from", "to"});
    const auto from = range.find("from");
    const auto to = range.find("to");
    const auto property =
        range.here([&] { return position_of("property", name, input_properties); });
    input_.push_back({std::string(input_properties[property]),
                      from ? from->integer() : std::numeric_limits<Index>::min(),
                      to ? to->integer() : std::numeric_limits<Index>::max()});
  }
}

bool Trigger::covers(const CaseId& id) const {
  const auto found = arguments_.find(&id.symbol());
  return found != arguments_.end() && std::ranges::all_of(found->second, [&](const auto& argument) {
           return argument.second.contains(id.at(argument.first));
         });
}

bool Trigger::explains(const Failure& failure) const {
  const auto within = [&](const Bounds& bounds) {
    const auto measured = failure.input.find(bounds.property);
    return measured != failure.input.end() && bounds.from <= measured->second &&
           measured->second <= bounds.to;
  };
  const auto shown = [&](const std::string& symptom) {
    return has_name(failure.symptoms, symptom);
  };
  return has_name(checks_, failure.check) && std::ranges::all_of(symptoms_, shown) &&
         std::ranges::all_of(input_, within);
}

bool Trigger::kills_the_worker() const {
  return has_name(checks_, crash_check) || has_name(checks_, timeout_check);
}

std::set<std::string> Trigger::symbols() const {
  std::set<std::string> names;
  for (const auto& [symbol, arguments] : arguments_) names.insert(symbol->name());
  return names;
}

KnownBug::Standing KnownBug::standing(const Sighting& here) const {
  if (std::ranges::count(seen, here) > 0) return Standing::confirmed;
  if (std::ranges::count(absent, here) > 0) return Standing::fixed;
  bool past_a_fix = false;
  for (const Span& span : affected) {
    if (span.fixed && here.version >= *span.fixed)
      past_a_fix = true;
    else if (here.version >= span.from)
      return Standing::unconfirmed;
  }
  return past_a_fix ? Standing::fixed : Standing::unconfirmed;
}

KnownBug::Expectation KnownBug::expectation(Version version) const {
  if (std::ranges::count(seen, version, &Sighting::version) > 0) return Expectation::expected;
  if (std::ranges::count(absent, version, &Sighting::version) > 0) return Expectation::not_expected;
  if (affected.empty()) return Expectation::possible;
  const auto holds_it = [&](const Span& span) {
    return version >= span.from && (!span.fixed || version < *span.fixed);
  };
  return std::ranges::any_of(affected, holds_it) ? Expectation::expected
                                                 : Expectation::not_expected;
}

std::set<std::string> KnownBug::symbols() const {
  std::set<std::string> names;
  for (const Trigger& trigger : triggers) names.merge(trigger.symbols());
  return names;
}

std::optional<KnownBug::Standing> KnownBug::standing_on(const Platform& platform) const {
  const auto version = platform.versions.find(library);
  if (version == platform.versions.end()) return std::nullopt;
  return standing({version->second, platform.gpu});
}

bool KnownBug::covers(const CaseId& case_id) const {
  return std::ranges::any_of(triggers,
                             [&](const Trigger& trigger) { return trigger.covers(case_id); });
}

bool KnownBug::matches(const CaseId& case_id, const Failure& failure) const {
  return std::ranges::any_of(triggers, [&](const Trigger& trigger) {
    return trigger.covers(case_id) && trigger.explains(failure);
  });
}

StoredInputs stored_inputs_of_bugs(const std::vector<std::string>& folders) {
  StoredInputs inputs;
  for (const auto& folder : folders)
    for (const auto& file : json_files_in(folder))
      if (const auto data = JsonNode::read(file).find("data")) inputs.add(*data);
  return inputs;
}

KnownBugs::KnownBugs(const std::vector<std::string>& folders) {
  for (const auto& folder : folders)
    for (const auto& file : json_files_in(folder)) {
      const JsonNode entry = JsonNode::read(file);
      entry.require_format(1);
      entry.allow_keys({"id", "title", "library", "triggers", "affected", "seen", "absent",
                        "pinned", "data", "reproducer", "sources", "workaround", "hangs", "tier",
                        "reason", "format"});
      if (find(entry.at("id").text()) != nullptr)
        entry.at("id").fail("another known bug has this id");
      if (const auto data = entry.find("data")) inputs.add(*data);
      bugs.push_back(read_known_bug(entry, folder, inputs));
    }
}

const KnownBug* KnownBugs::find(std::string_view id) const {
  const auto found = std::ranges::find(bugs, id, &KnownBug::id);
  return found == bugs.end() ? nullptr : &*found;
}

}  // namespace cuconform
