#include "harness/commands/audit/facts.hpp"

#include <fmt/format.h>

namespace cuconform {
namespace {

Index number_in(Index value) { return value; }
Index number_in(const Argument& argument) { return argument.value; }

template <class Value>
using ByKey = std::map<std::string, Value, std::less<>>;

template <class Value>
void add_setting(ByKey<Value>& facts, const std::string& object, const CallOf<Value>& setting) {
  const auto& [function, arguments] = setting;
  if (function->role == exchange::Role::creates || function->role == exchange::Role::initialises) {
    for (std::size_t i = 1; i < arguments.size(); ++i)
      facts.insert_or_assign(object + '.' + function->parameters[i], arguments[i]);
  } else if (function->letters.find(exchange::attribute) != std::string::npos) {
    facts.insert_or_assign(fmt::format("{}.{}", object, number_in(arguments[1])), arguments[2]);
  } else {
    const bool names_a_property = arguments.size() > 2 && function->letters[1] == exchange::int32;
    facts.insert_or_assign(
        fmt::format("{}.{}{}", object, function->function.name,
                    names_a_property ? std::to_string(number_in(arguments[1])) : ""),
        arguments.back());
  }
}

template <class Value>
ByKey<Value> by_key(const CallInContext<Value>& call) {
  ByKey<Value> facts;
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    facts.emplace(call.function->parameters[i], call.arguments[i]);
  for (const auto& [position, settings] : call.settings)
    for (const CallOf<Value>& setting : settings)
      add_setting(facts, call.function->parameters[position], setting);
  return facts;
}

// The handle counts as an object too.
constexpr Index the_handle = -1;

CallOf<Argument> with_the_handle(const Step& step, const WrappedFunction& function) {
  CallOf<Argument> call{&function, step.arguments};
  if (step.function.signature->handle)
    call.arguments.insert(call.arguments.begin(), {Argument::Kind::object, the_handle});
  return call;
}

}  // namespace

Facts facts_of(const LiveCall& call) {
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    if (call.function->letters[i] == exchange::object && call.arguments[i] != 0 &&
        !call.settings.contains(i))
      throw CannotCheck(fmt::format("audit did not see the program create their {}",
                                    call.function->parameters[i]));
  return by_key(call);
}

std::optional<CallInContext<Argument>> tested_call_of(const Record& record, const Symbol& symbol) {
  std::map<Index, std::vector<CallOf<Argument>>> by_object;
  std::optional<CallInContext<Argument>> tested;
  for (const Step& step : record.calls.steps) {
    const auto found = wrapped_functions().find(step.function.name);
    if (found == wrapped_functions().end()) continue;
    CallOf<Argument> call = with_the_handle(step, found->second);
    if (found->second.role != exchange::Role::computes) {
      by_object[call.arguments[0].value].push_back(std::move(call));
      continue;
    }
    if (found->first != symbol.function.name) return std::nullopt;
    tested = {call};
    for (std::size_t i = 0; i < call.arguments.size(); ++i)
      if (call.arguments[i].kind == Argument::Kind::object)
        tested->settings[i] = by_object[call.arguments[i].value];
    break;
  }
  return tested;
}

Expectations expectations_of(const CallInContext<Argument>& call) { return by_key(call); }

std::map<std::string, LayoutKeys, std::less<>> layout_keys_of(const Symbol& symbol) {
  auto keys = live_calls_of(symbol.function).layouts;
  const WrappedFunction& function = wrapped_functions().at(symbol.function.name);
  std::string_view address;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const std::string& name = function.parameters[i];
    if (function.letters[i] == exchange::pointer)
      address = name;
    else if (name.starts_with("ld") || name.starts_with("inc"))
      keys[std::string(address)].ld = name;
    else if (name.starts_with("stride"))
      keys[std::string(address)].stride = name;
  }
  return keys;
}

}  // namespace cuconform
