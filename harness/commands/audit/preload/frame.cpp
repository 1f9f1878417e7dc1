#include "harness/commands/audit/preload/frame.hpp"

#include <algorithm>
#include <bit>

namespace cuconform::preload {

std::vector<Word> Frame::arguments(std::string_view letters) const {
  std::vector<Word> words;
  words.reserve(letters.size());
  std::size_t next_integer = 0;
  std::size_t next_float = 0;
  for (const char letter : letters) {
    if (letter == exchange::floating) {
      words.push_back(std::bit_cast<Word>(floats.at(next_float++)));
      continue;
    }
    const std::size_t at = next_integer++;
    const Word word = at < integers.size() ? integers[at] : stack[at - integers.size()];
    if (letter == exchange::int32)
      words.push_back(static_cast<std::int32_t>(word));
    else
      words.push_back(letter == exchange::byte ? word & 0xFF : word);
  }
  return words;
}

void Frame::forward(void* function, std::string_view letters) {
  // A structure this large is passed on the stack, just where further arguments would lie.
  struct Stacked {
    std::array<Word, 32> words;
  } stacked{};
  const auto count = std::ssize(letters) - std::ranges::count(letters, exchange::floating);
  std::copy_n(stack, std::max<std::ptrdiff_t>(count - std::ssize(integers), 0),
              stacked.words.begin());
  const auto call = [&](auto... arguments) {
    return reinterpret_cast<int (*)(decltype(arguments)...)>(function)(arguments...);
  };
  status = std::apply(call, std::tuple_cat(integers, floats, std::tuple(stacked)));
}

}  // namespace cuconform::preload
