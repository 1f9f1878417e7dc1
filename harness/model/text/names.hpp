// Names and numbers as users type them: in any letter case, and sometimes wrongly.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuconform {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::optional<std::int64_t> whole_number(std::string_view text);
bool same_name(std::string_view a, std::string_view b);
bool has_name(const std::vector<std::string>& names, std::string_view name);
bool glob_matches(const std::string& glob, const std::string& text);
// As --filter and --exclude take it: the case's symbol, or its whole id.
bool glob_matches_case(const std::string& glob, const std::string& id);

// Names that go into case ids and JSON keys, and so must need no quoting.
bool is_plain_name(std::string_view name);
inline constexpr auto plain_name_rule =
    "a name may contain only lower-case letters, digits, '-', '_' and '.'";

// "unknown axis 'nn'; the nearest is 'n'. The valid ones are m, n, k"
std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> valid);
// Throws a UsageError with that message if the name is not there.
std::size_t position_of(std::string_view what, std::string_view name,
                        std::span<const std::string_view> valid);

}  // namespace cuconform
