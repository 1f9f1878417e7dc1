#include "harness/commands/repro/manual.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/model/text/json_file.hpp"
#include "harness/model/text/names.hpp"
#include "harness/model/variations/variations.hpp"
#include "harness/platform/installation.hpp"
#include "harness/render/document/markdown.hpp"

namespace cuconform {
namespace {

std::optional<JsonNode> manual_of(const Symbol& symbol) {
  static const JsonNode manuals = JsonNode::read(suites_folder() / "manuals.json");
  for (const JsonNode& manual : manuals.items())
    if (has_name(manual.at("libraries").texts(), symbol.function.library()->name)) return manual;
  return std::nullopt;
}

// The manuals make a heading's anchor from its letters and digits.
std::string link_to(const JsonNode& manual, const std::string& heading) {
  std::string anchor = std::regex_replace(heading, std::regex("[^A-Za-z0-9]+"), "-");
  if (anchor.ends_with('-')) anchor.pop_back();
  return fmt::format("[{}]({}#{})", markdown_code(heading), manual.at("url").text(),
                     lower_case(anchor));
}

std::string_view topic_of(const CaseId& id, bool needs_threads) {
  const Promise promise = id[axis::promise];
  if (needs_threads) return "threads";
  if (promise == Promise::stream_order || promise == Promise::own_stream ||
      id[axis::condition] == Condition::blocked_default_stream)
    return "streams";
  if (promise == Promise::same_bits) return "same-bits";
  if (promise == Promise::graph) return "graph";
  return id[axis::illegal] != 0 ? "illegal" : "";
}

}  // namespace

std::string heading_in_the_manual(const Symbol& symbol) {
  const auto manual = manual_of(symbol);
  if (!manual) return "";
  const std::string name = std::regex_replace(symbol.name(), std::regex("_v2|_64"), "");
  std::smatch match;
  for (const auto& [pattern, heading] : manual->members_at("sections"))
    if (std::regex_match(name, match, std::regex(pattern))) return match.format(heading.text());
  return "";
}

std::string manual_references(const CaseId& id, bool needs_threads) {
  const auto manual = manual_of(id.symbol());
  const std::string heading = heading_in_the_manual(id.symbol());
  std::string text =
      !manual || heading.empty()
          ? fmt::format(
                "No section on `{}` is known in NVIDIA's manual. What is expected here "
                "follows from its declaration and from the routines that it resembles.",
                id.symbol().name())
          : fmt::format("The section {} of the {} manual defines the call and its result.",
                        link_to(*manual, heading), manual->at("title").text());
  if (manual)
    if (const auto topic = manual->at("topics").find(topic_of(id, needs_threads)))
      text += fmt::format(" The section {} applies too.", link_to(*manual, topic->text()));
  return text + '\n';
}

}  // namespace cuconform
