#include "harness/model/text/names.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

#include "harness/model/errors.hpp"

namespace cuconform {
namespace {

// Enough for every axis and its values, though not for the symbols.
constexpr std::size_t most_names_to_offer = 100;

bool same_letter(unsigned char a, unsigned char b) {
  return a == b || ((a ^ b) == ('a' ^ 'A') && std::isalpha(a) != 0);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(letter));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  pieces.reserve(std::ranges::count(text, separator) + 1);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (const auto piece = trimmed(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, same_letter);
}

bool has_name(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names, [&](const std::string& each) { return same_name(each, name); });
}

bool glob_matches(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

bool glob_matches_case(const std::string& glob, const std::string& id) {
  return glob_matches(glob, id.substr(0, id.find('/'))) || glob_matches(glob, id);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") ==
                              std::string_view::npos;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> valid) {
  name = name.substr(0, 100);
  if (valid.empty()) return fmt::format("unknown {} '{}'; there are none", what, name);
  const auto nearest = std::ranges::min(
      valid, {}, [&](std::string_view candidate) { return edit_distance(name, candidate); });
  std::string message = fmt::format("unknown {} '{}'; the nearest is '{}'", what, name, nearest);
  if (valid.size() > 1 && valid.size() <= most_names_to_offer)
    message += fmt::format(". The valid ones are {}", fmt::join(valid, ", "));
  return message;
}

std::size_t position_of(std::string_view what, std::string_view name,
                        std::span<const std::string_view> valid) {
  const auto found = std::ranges::find_if(
      valid, [&](std::string_view candidate) { return same_name(name, candidate); });
  if (found == valid.end()) throw UsageError(unknown_name(what, name, valid));
  return found - valid.begin();
}

}  // namespace cuconform
