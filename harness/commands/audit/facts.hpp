// A program's call and a case's call in one form, so that they can be compared.
#pragma once

#include "harness/commands/audit/live_calls.hpp"
#include "harness/model/cases/record.hpp"

namespace cuconform {

// The reason, as it ends the sentence "These calls were not checked, because".
struct CannotCheck : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class Value>
struct CallOf {
  const WrappedFunction* function;
  std::vector<Value> arguments;  // the handle too; an attribute's value for its address
};

// With what made and changed the objects among its arguments, by their position.
template <class Value>
struct CallInContext : CallOf<Value> {
  std::map<std::size_t, std::vector<CallOf<Value>>> settings;
};
using LiveCall = CallInContext<Index>;

// Throws CannotCheck.
Facts facts_of(const LiveCall& call);

// The call of this symbol. Nothing if the case first calls another routine.
std::optional<CallInContext<Argument>> tested_call_of(const Record& record, const Symbol& symbol);

using Expectations = std::map<std::string, Argument, std::less<>>;
Expectations expectations_of(const CallInContext<Argument>& call);

// By the key of each address.
std::map<std::string, LayoutKeys, std::less<>> layout_keys_of(const Symbol& symbol);

}  // namespace cuconform
