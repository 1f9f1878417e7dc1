#include "harness/model/text/json_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <fstream>
#include <memory>
#include <nlohmann/json.hpp>

#include "harness/model/text/names.hpp"

namespace cuconform {
namespace {

constexpr std::size_t largest_json_file = 4 << 20;
constexpr int deepest_nesting = 32;
constexpr std::size_t most_keys = 1000;

std::string read_limited(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  // Not cleared, since each start reads some two hundred small files.
  const auto buffer = std::make_unique_for_overwrite<std::array<char, largest_json_file + 1>>();
  stream.read(buffer->data(), std::ssize(*buffer));
  if (!stream.is_open() || stream.bad())
    throw UsageError(fmt::format("cannot be read: {}", std::strerror(errno)));
  std::string text(buffer->data(), stream.gcount());
  if (text.size() > largest_json_file) throw UsageError("is larger than the limit of 4 MiB");
  return text;
}

Json parse_strictly(const std::string& text) {
  std::vector<std::vector<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest_nesting) throw UsageError("is nested deeper than the limit of 32");
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event != Json::parse_event_t::key) return true;
    const auto key = parsed.get<std::string>();
    for (const std::string& earlier : open_objects.back())
      if (same_name(earlier, key)) throw UsageError(fmt::format("'{}' is given twice", key));
    open_objects.back().push_back(key);
    if (open_objects.back().size() > most_keys)
      throw UsageError("has an object with more keys than the limit of 1000");
    return true;
  };
  try {
    return Json::parse(text, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw UsageError(
        fmt::format("is not JSON in UTF-8: {}", message.substr(message.find(' ') + 1, 300)));
  }
}

}  // namespace

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::vector<std::filesystem::path> json_files_in(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (glob_matches("[!.]*.json", name) || glob_matches("[!.]*.jsonc", name))
      files.push_back(entry.path());
  }
  if (error) throw UsageError(fmt::format("{}: {}", folder.string(), error.message()));
  std::ranges::sort(files);
  return files;
}

JsonNode JsonNode::read(const std::filesystem::path& file) {
  JsonNode root(nullptr, file.string(), "");
  root.value_ =
      std::make_shared<Json>(root.here([&] { return parse_strictly(read_limited(file)); }));
  return root;
}

void JsonNode::fail(const std::string& message) const {
  throw UsageError(fmt::format("{}: {}{}{}", file_, place_, place_.empty() ? "" : ": ", message));
}

bool JsonNode::is_object() const { return value_->is_object(); }
bool JsonNode::is_list() const { return value_->is_array(); }
std::string JsonNode::dump() const { return json_text(*value_); }

std::string JsonNode::text() const {
  if (value_->is_string()) return std::string(trimmed(value_->get_ref<const std::string&>()));
  // 1e3 and 16.0 are whole numbers too.
  if (value_->is_number_float()) return fmt::format("{}", value_->get<double>());
  if (value_->is_boolean()) return value_->get<bool>() ? "yes" : "no";
  if (!value_->is_number())
    fail(fmt::format("expected a name or a number, found {}", value_->type_name()));
  return value_->dump();
}

Index JsonNode::integer() const {
  const std::string typed = text();
  const auto value = whole_number(typed);
  if (!value) fail(fmt::format("expected a whole number, found '{}'", typed));
  return *value;
}

bool JsonNode::boolean() const {
  const std::string typed = dump();
  if (typed != "true" && typed != "false") fail("write true or false, without quotes");
  return typed == "true";
}

double JsonNode::number() const {
  if (!value_->is_number()) fail(fmt::format("expected a number, found {}", value_->type_name()));
  return value_->get<double>();
}

std::vector<JsonNode> JsonNode::items() const {
  if (!is_list()) return {*this};
  std::vector<JsonNode> items;
  for (const Json& item : *value_)
    items.push_back({{value_, &item}, file_, fmt::format("{}[{}]", place_, items.size())});
  return items;
}

std::vector<std::string> JsonNode::texts() const {
  std::vector<std::string> texts;
  for (const JsonNode& item : items()) texts.push_back(item.text());
  return texts;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
  if (!is_object()) fail(fmt::format("expected an object, found {}", value_->type_name()));
  std::vector<std::pair<std::string, JsonNode>> members;
  for (const auto& member : value_->items()) {
    const std::string key(trimmed(member.key()));
    members.push_back(
        {key, {{value_, &member.value()}, file_, place_.empty() ? key : place_ + "." + key}});
  }
  return members;
}

void JsonNode::allow_keys(const std::vector<std::string_view>& keys) const {
  for (const auto& member : members()) here([&] { position_of("key", member.first, keys); });
}

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  for (auto& [name, value] : members())
    if (same_name(name, key)) return std::move(value);
  return std::nullopt;
}

JsonNode JsonNode::at(std::string_view key) const {
  auto value = find(key);
  if (!value) fail(fmt::format("'{}' is missing", key));
  return *std::move(value);
}

std::vector<JsonNode> JsonNode::items_at(std::string_view key) const {
  const auto value = find(key);
  return value ? value->items() : std::vector<JsonNode>();
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members_at(std::string_view key) const {
  const auto value = find(key);
  if (!value) return {};
  return value->members();
}

void JsonNode::require_format(Index newest) const {
  const auto format = find("format");
  if (format && format->integer() > newest)
    format->fail(fmt::format("this release reads formats up to {}; use a newer one", newest));
}

}  // namespace cuconform
