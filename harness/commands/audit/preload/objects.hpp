// What the program has set in its handles and descriptors.
#pragma once

#include <map>
#include <optional>

#include "harness/commands/audit/preload/bindings.hpp"
#include "harness/commands/audit/preload/frame.hpp"

namespace cuconform::preload {

// The call that made an object, or the last one that set some property of it. An attribute's value
// stands in the place of its address.
struct Setting {
  const Binding* function;
  std::vector<Word> arguments;
};

// A call as the auditor needs it.
struct Call {
  Call(const Binding& of, const Frame& frame);

  // What the calls with the same case id share: sizes, options, alignments and aliasing.
  std::string signature() const;
  void describe(exchange::Message& message) const;

  const Binding& function;
  std::vector<Word> arguments;
  // By parameter. An object that the program was not seen to make has none.
  std::map<std::size_t, std::vector<Setting>> settings;
  Word stream = 0;
  void* context = nullptr;  // in which its handle was made
};

// Makes a call that creates, sets or destroys, and notes its effect.
void call_and_follow(const Binding& function, Frame& frame);

}  // namespace cuconform::preload
