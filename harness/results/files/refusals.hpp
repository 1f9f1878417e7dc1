// How the readers turn a file down.
#pragma once

#include <fmt/format.h>

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

#include "harness/model/errors.hpp"
#include "harness/results/files/matrix_file.hpp"

namespace cuconform {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw UsageError(fmt::format(cause, std::forward<Args>(args)...));
}

// A piece of a file, fit for a message: quoted, short, and in printable ASCII.
std::string excerpt(std::string_view text);

// A key as the user must type it, but for control characters.
std::string quoted_key(std::string_view key);
// "'a', 'b' and 12 more"
std::string list_of_keys(std::span<const std::string> keys);

void require_entries_within_limit(std::span<const std::size_t> shape,
                                  Index most_entries = most_entries_in_a_file);
// Loading one would run whatever code it holds.
[[noreturn]] void refuse_a_pickle();

// Throws CannotRun if anything could not be written.
void close_written(std::ofstream& stream, const std::filesystem::path& file);

}  // namespace cuconform
