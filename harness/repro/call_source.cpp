#include "harness/repro/call_source.hpp"

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "harness/device/handles.hpp"
#include "harness/repro/prototype_source.hpp"

namespace cuconform {
namespace {

std::string pointee_source(const Parameter& parameter) {
  const std::string type = type_source(parameter);
  return type.substr(0, type.size() - 1);
}

// For a Buffer, which needs only the size of a workspace's element.
std::string_view element_source(const Parameter& parameter, Type type) {
  if (parameter.element_bytes <= 1) return "char";
  if (parameter.integer_element) return cpp_type(Type::i32);
  return cpp_type(parameter.element_bytes == size_of(type) ? type : real_of(type));
}

class CallWriter {
 public:
  CallWriter(const Record& record, VariableNames& names)
      : record_(record),
        names_(names),
        objects_(record.objects),
        sizes_(record.sizes.size()),
        workspaces_(record.sizes.size()) {
    for (const OperandRecord& operand : record.operands) buffers_.emplace_back(operand.name);
    name_objects();
  }

  CallSource write(double time_limit) {
    if (time_limit > 0) source_.calls += fmt::format("alarm({:.0f});\n", std::ceil(time_limit));
    for (const Step& step : record_.steps) call(step);
    if (record_.next_call) {
      source_.calls +=
          "// Sound by itself: it fails only if the call before left an error behind.\n";
      call(*record_.next_call);
    }
    source_.calls += wrapped("fetch(", buffers_, ");");
    for (const auto& [undone, step] : record_.cleanups | std::views::reverse) call(step);
    return std::move(source_);
  }

 private:
  // By the last call that takes one, which is nearest to what it is for: "Adesc", not "matLayout".
  void name_objects() {
    for (const Step& step : record_.steps | std::views::reverse) {
      const auto parameters = parameter_names(step.function);
      const std::size_t first = parameters.size() - step.arguments.size();
      for (std::size_t i = 0; i < step.arguments.size(); ++i) {
        const auto [kind, index, name] = step.arguments[i];
        if ((kind == Argument::Kind::object || kind == Argument::Kind::object_address) &&
            objects_[index].empty())
          objects_[index] = names_.claim(parameters[first + i]);
      }
    }
  }

  std::string handle(Handle kind) {
    if (handles_.contains(kind)) return handles_[kind];
    const std::string name = handles_[kind] = names_.claim("handle");
    const auto [create, set_stream] = functions_of(kind);
    source_.handles +=
        fmt::format("{0} {1} = nullptr;\nSET_UP({2}(&{1}));\n",
                    pointee_source(create.signature->parameters[0]), name, create.name);
    // Declared first, as they are called first.
    auto position = source_.steps.insert(source_.steps.begin(), {create});
    if (set_stream) {
      source_.handles += fmt::format("SET_UP({}({}, stream));\n", set_stream->name, name);
      source_.steps.insert(position + 1, {*set_stream});
    }
    return name;
  }

  void call(const Step& step) {
    const Signature& signature = *step.function.signature;
    const auto parameters = parameter_names(step.function);
    std::vector<std::string> arguments;
    if (signature.handle) arguments.push_back(handle(*signature.handle));
    for (const Argument& argument : step.arguments)
      arguments.push_back(
          pass(argument, signature.parameters[arguments.size()], parameters[arguments.size()]));
    source_.calls += wrapped(fmt::format("CALL({}(", step.function.name), arguments, "));");
    source_.steps.push_back(step);
  }

  // Declares, before the call, whatever it is the first to use.
  std::string pass(const Argument& argument, const Parameter& parameter, const std::string& name) {
    const Index value = argument.value;
    switch (argument.kind) {
      case Argument::Kind::integer:
        return fmt::format("/*{}=*/{}", name, value);
      case Argument::Kind::enumerator:
        return argument.name;
      case Argument::Kind::enumerator_address:
        return fmt::format("address_of({})", argument.name);
      case Argument::Kind::null:
        return fmt::format("/*{}=*/nullptr", name);
      case Argument::Kind::stream:
        return "stream";
      case Argument::Kind::operand:
        return buffers_[value] + (parameter.pointer_array ? ".pointers()" : "");
      case Argument::Kind::object:
        return objects_[value];
      case Argument::Kind::object_address:
        source_.calls +=
            fmt::format("{} {} = nullptr;\n", pointee_source(parameter), objects_[value]);
        return '&' + objects_[value];
      case Argument::Kind::size:
        return size(value, name);
      case Argument::Kind::size_address:
        sizes_[value] = names_.claim(name);
        source_.calls += fmt::format("{} {} = -1;\n", pointee_source(parameter), sizes_[value]);
        return '&' + sizes_[value];
      case Argument::Kind::workspace:
        return workspace(value, parameter, name);
    }
    throw std::logic_error("unknown kind of argument");
  }

  std::string size(Index index, std::string_view name) const {
    const std::optional<Index> given = record_.sizes[index];
    return given ? fmt::format("/*{}=*/{}", name, *given) : sizes_[index];
  }

  std::string workspace(Index index, const Parameter& parameter, const std::string& name) {
    if (workspaces_[index].empty()) {
      workspaces_[index] = buffers_.emplace_back(names_.claim(name == "workspace" ? "work" : name));
      source_.calls += fmt::format("auto {0} = workspace<{1}>(\"{0}\", {2});\n", workspaces_[index],
                                   element_source(parameter, record_.type), size(index, "size"));
    }
    return workspaces_[index];
  }

  const Record& record_;
  VariableNames& names_;
  CallSource source_;
  std::map<Handle, std::string> handles_;
  std::vector<std::string> buffers_;
  std::vector<std::string> objects_;
  std::vector<std::string> sizes_;
  std::vector<std::string> workspaces_;
};

}  // namespace

CallSource call_source(const Record& record, double time_limit, VariableNames& names) {
  return CallWriter(record, names).write(time_limit);
}

}  // namespace cuconform
