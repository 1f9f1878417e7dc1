// A call in the System V convention for x86-64, so that one wrapper serves every prototype.
#pragma once

#include <array>
#include <string_view>

#include "harness/commands/audit/preload/exchange.hpp"

namespace cuconform::preload {

using exchange::Word;

// The wrappers in entry.cpp fill it, and know its layout.
struct Frame {
  std::array<Word, 6> integers;
  std::array<double, 8> floats;
  const Word* stack;
  const void* caller;
  Word status;

  // A 32-bit argument is extended with its sign, since the rest of its register is arbitrary.
  std::vector<Word> arguments(std::string_view letters) const;
  // Makes the call, and keeps its status.
  void forward(void* function, std::string_view letters);
};

}  // namespace cuconform::preload
