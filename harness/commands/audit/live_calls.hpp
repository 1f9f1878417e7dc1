// What `audit` must know of a library besides its families. Each library states it in suites/.
#pragma once

#include <map>

#include "harness/commands/audit/preload/exchange.hpp"
#include "harness/model/cases/case_id.hpp"

namespace cuconform {

// The arguments of a call, by their names in the header. What was set in a handle or a descriptor
// follows its parameter's name: "handle.xSetMode", "desc.rows", or for an attribute "desc.7".
using Facts = std::map<std::string, Index, std::less<>>;

// The facts that tell how an operand lies in memory. Either may be empty.
struct LayoutKeys {
  std::string ld;
  std::string stride;
};

// A mode that gives up accuracy.
struct InexactMode {
  std::string_view name;
  std::optional<CaseId> at_full_precision;  // with the same operands
};

struct LiveCalls {
  std::string_view library;
  // Those that create, change or destroy a handle or a descriptor.
  std::vector<Function> state_functions;
  // Why no call of this symbol is checked; null if they are.
  const char* (*refusal)(const Symbol&) = nullptr;
  // Sets the axes that trying each value would not find, and rewrites the facts that can be said in
  // several ways. Throws UsageError.
  void (*prepare)(Facts&, CaseId&) = nullptr;
  // The endings of the keys that `prepare` has dealt with, or that change no result.
  std::vector<std::string_view> ignored;
  Facts defaults;  // those that are not 0
  // By the key of the address, where they are not the parameters that follow it.
  std::map<std::string, LayoutKeys, std::less<>> layouts;
  std::vector<std::string_view> untried_axes;  // they make inputs, or wrong calls
  std::vector<std::string_view> sharing_axes;  // they give a whole batch one operand
  std::optional<InexactMode> (*inexact_mode)(const CaseId&) = nullptr;
  // Of a large call: a smaller one that holds for any evenly spaced rows and columns of its
  // operands.
  std::optional<CaseId> (*grid)(const CaseId&) = nullptr;
};

#define STATE(name) (routine<decltype(name)>(#name).variants[0])

// An object of this type at namespace scope registers the description.
struct LiveCallsRegistration {
  explicit LiveCallsRegistration(LiveCalls description);
};

// For a library that has none, it refuses every symbol.
const LiveCalls& live_calls_of(const Function& function);
std::optional<InexactMode> inexact_mode_in(const CaseId& id);
// Null unless the catalog has it.
const Symbol* find_symbol(std::string_view name);

struct WrappedFunction {
  Function function;
  exchange::Role role;
  std::string letters;  // of its parameters; none if its calls are only counted
  std::vector<std::string> parameters;
};
// The catalog's symbols and the state functions, by name.
const std::map<std::string_view, WrappedFunction>& wrapped_functions();

}  // namespace cuconform
