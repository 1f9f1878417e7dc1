// Reading the JSON files that users write, with errors that name the file and the place.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/errors.hpp"
#include "reference/type.hpp"

namespace cuconform {

// Keys stay in the order in which they were written.
using Json = nlohmann::ordered_json;

// A library's message may hold any bytes; those that are not UTF-8 are replaced.
std::string json_text(const Json& json, int indent = -1);

Json text_or_null(const std::string& text);

// In the order of their names, hidden files aside. Throws UsageError.
std::vector<std::filesystem::path> json_files_in(const std::filesystem::path& folder);

// A value in a file. Every method throws a UsageError if the value is not what is asked for.
class JsonNode {
 public:
  // Comments are allowed; a key given twice is not.
  static JsonNode read(const std::filesystem::path& file);

  [[noreturn]] void fail(const std::string& message) const;
  // Gives this place to a UsageError from `read`.
  template <class Read>
  auto here(const Read& read) const {
    try {
      return read();
    } catch (const UsageError& error) {
      fail(error.what());
    }
  }

  bool is_object() const;
  bool is_list() const;
  // A string, or a number as it would be typed.
  std::string text() const;
  Index integer() const;
  double number() const;
  bool boolean() const;
  // A single value counts as a list of one.
  std::vector<JsonNode> items() const;
  std::vector<std::string> texts() const;

  std::vector<std::pair<std::string, JsonNode>> members() const;
  void allow_keys(const std::vector<std::string_view>& keys) const;
  std::optional<JsonNode> find(std::string_view key) const;
  JsonNode at(std::string_view key) const;
  // The items or members under a key that may be missing.
  std::vector<JsonNode> items_at(std::string_view key) const;
  std::vector<std::pair<std::string, JsonNode>> members_at(std::string_view key) const;
  // Refuses a file that a later release wrote.
  void require_format(Index newest) const;
  std::string dump() const;

 private:
  JsonNode(std::shared_ptr<const Json> value, std::string file, std::string place)
      : value_(std::move(value)), file_(std::move(file)), place_(std::move(place)) {}

  std::shared_ptr<const Json> value_;  // keeps the whole document alive
  std::string file_;
  std::string place_;
};

}  // namespace cuconform
