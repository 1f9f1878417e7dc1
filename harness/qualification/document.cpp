#include "harness/qualification/document.hpp"

#include <fmt/format.h>

namespace cuconform {

std::string_view sign_of(Mark mark) {
  constexpr std::array<std::string_view, 5> signs{"", "✓ ", "◆ ", "✗ ", "– "};
  return signs.at(static_cast<std::size_t>(mark));
}

std::string with_commas(Index number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(Index number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

}  // namespace cuconform
