#include "harness/results/files/refusals.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <fstream>

namespace cuconform {

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown;
  for (const unsigned char byte : text.substr(0, longest))
    shown +=
        byte >= ' ' && byte <= '~' ? fmt::format("{:c}", byte) : fmt::format("\\x{:02x}", byte);
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string quoted_key(std::string_view key) {
  constexpr std::size_t longest = 200;
  std::string shown;
  for (const char byte : key.substr(0, longest))
    shown += (byte >= 0 && byte < ' ') || byte == '\x7f' ? fmt::format("\\x{:02x}", int{byte})
                                                         : std::string(1, byte);
  return fmt::format("'{}{}'", shown, key.size() > longest ? "..." : "");
}

std::string list_of_keys(std::span<const std::string> keys) {
  constexpr std::size_t most_shown = 40;
  std::vector<std::string> shown(std::min(keys.size(), most_shown));
  std::ranges::transform(keys.first(shown.size()), shown.begin(), quoted_key);
  return fmt::format(
      "{}{}", fmt::join(shown, ", "),
      keys.size() > most_shown ? fmt::format(" and {} more", keys.size() - most_shown) : "");
}

void require_entries_within_limit(std::span<const std::size_t> shape, Index most_entries) {
  // An empty axis counts as 1, because the others still cost memory and time.
  std::size_t room = most_entries;
  for (const std::size_t length : shape) room /= std::max<std::size_t>(length, 1);
  if (room == 0)
    refuse("is too large: {} is past the limit of {} entries", fmt::join(shape, " x "),
           most_entries);
}

void refuse_a_pickle() {
  refuse(
      "is a pickle, as from torch.save, which is never loaded because it can run code. Convert it "
      "in Python: t = torch.load(f, weights_only=True), and then "
      "safetensors.torch.save_file({{'a': t.contiguous()}}, 'a.safetensors'), or save_file(t, ...) "
      "if t is a state dict");
}

void close_written(std::ofstream& stream, const std::filesystem::path& file) {
  stream.close();
  if (!stream)
    throw CannotRun(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

}  // namespace cuconform
