#include "harness/commands/repro/call_source.hpp"

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "harness/commands/repro/prototype_source.hpp"
#include "harness/execute/workspaces.hpp"

namespace cuconform {
namespace {

std::string pointee_source(const Parameter& parameter) {
  const std::string type = type_source(parameter);
  return type.substr(0, type.size() - 1);
}

// For a Buffer, which needs only the size of a workspace's element.
std::string_view element_source(const Parameter& parameter, Type type) {
  if (parameter.element_bytes <= 1 || parameter.element_bytes > 16) return "char";
  if (parameter.integer_element) return cpp_type(Type::i32);
  return cpp_type(parameter.element_bytes == size_of(type) ? type : real_of(type));
}

std::string integer_source(Index value, const Parameter& parameter) {
  if (parameter.enumeration)
    return fmt::format("static_cast<{}>({})", type_source(parameter), value);
  if (parameter.type() == typeid(signed char) || parameter.type() == typeid(char))
    return fmt::format("'{}'", static_cast<char>(value));
  return std::to_string(value);
}

class CallWriter {
 public:
  CallWriter(const Record& record, VariableNames& names)
      : record_(record),
        names_(names),
        objects_(record.calls.objects),
        sizes_(record.calls.workspaces.size()),
        workspaces_(record.calls.workspaces.size()) {
    for (const OperandRecord& operand : record.operands) buffers_.emplace_back(operand.name);
    name_objects();
  }

  CallSource write(const ReproducerOptions& options) {
    if (options.time_limit > 0)
      source_.calls += fmt::format("alarm({:.0f});\n", std::ceil(options.time_limit));
    for (const Step& step : record_.calls.steps) {
      const bool last = &step == &record_.calls.steps.back();
      source_.listing += call(step, last ? record_.scheduling.promise : Promise::none);
      if (options.judges_workspace_sizes) judge_sizes_from(step);
    }
    if (record_.calls.next_call) {
      source_.calls +=
          "// Sound by itself: it fails only if the call before left an error behind.\n";
      source_.listing += call(*record_.calls.next_call);
    }
    if (record_.scheduling.default_stream) source_.calls += "wait_for_every_stream();\n";
    source_.calls += wrapped("fetch(", buffers_, ");");
    for (const auto& [undone, step] : record_.calls.cleanups | std::views::reverse) call(step);
    if (record_.scheduling.promise == Promise::same_bits)
      source_.calls = fmt::format("for (int pass = 0; pass < 2; ++pass) {{\n{}}}\n",
                                  indented(for_each_operand("restore") + source_.calls));
    return std::move(source_);
  }

 private:
  // By the last call that takes one, which is nearest to what it is for: "Adesc", not "matLayout".
  void name_objects() {
    for (const Step& step : record_.calls.steps | std::views::reverse) {
      const auto parameters = parameter_names(step.function);
      const std::size_t first = parameters.size() - step.arguments.size();
      for (std::size_t i = 0; i < step.arguments.size(); ++i) {
        const Argument::Kind kind = step.arguments[i].kind;
        const Index index = step.arguments[i].value;
        if ((kind == Argument::Kind::object || kind == Argument::Kind::object_address) &&
            objects_[index].empty())
          objects_[index] = names_.claim(parameters[first + i]);
      }
    }
  }

  void judge_sizes_from(const Step& query) {
    for (const Argument& argument : query.arguments)
      if (argument.kind == Argument::Kind::size_address)
        source_.calls += fmt::format(
            "if ({0} > {1:.0f}.0)\n"
            "  expect(\"workspace-size\", \"{0} is \" + std::to_string({0}));\n",
            sizes_[argument.value], most_plausible_workspace(record_));
  }

  std::string handle(const HandleKind* kind) {
    if (handles_.contains(kind)) return handles_[kind];
    const std::string name = handles_[kind] = names_.claim("handle");
    const auto& [create, set_stream, select_devices, has_illegal_values] = *kind;
    source_.handles +=
        fmt::format("{0} {1} = nullptr;\nSET_UP({2}(&{1}));\n",
                    pointee_source(create.signature->parameters[0]), name, create.name);
    // Declared first, as they are called first.
    auto position = source_.steps.insert(source_.steps.begin(), {create});
    if (set_stream) {
      source_.handles += fmt::format("SET_UP({}({}, stream));\n", set_stream->name, name);
      source_.steps.insert(position + 1, {*set_stream});
    } else if (select_devices) {
      source_.handles +=
          fmt::format("int gpu = 0;\nSET_UP({}({}, 1, &gpu));\n", select_devices->name, name);
      source_.steps.insert(position + 1, {*select_devices});
    }
    return name;
  }

  std::string wrapper(const Step& step) const {
    const Answer answer = step.answer;
    if (answer == Answer::invalid_value)
      return fmt::format("require_refusal(/*INVALID_VALUE=*/{}, ",
                         step.function.library().status_ending_in("_INVALID_VALUE"));
    const auto& [operand, among] = record_.calls.kept_status;
    if (answer == Answer::kept)
      return fmt::format("keep_status({}, {{{}}}, ", buffers_[operand], fmt::join(among, ", "));
    return std::array{"CALL(",
                      "",
                      "allow_refusal(",
                      "require_zero_pivot(",
                      "",
                      "allow_unsupported(",
                      "require_any_refusal("}
        .at(static_cast<std::size_t>(answer));
  }

  // Gives the bare call.
  std::string call(const Step& step, Promise promise = Promise::none) {
    const Signature& signature = *step.function.signature;
    const auto parameters = parameter_names(step.function);
    std::vector<std::string> arguments;
    if (signature.handle) arguments.push_back(handle(signature.handle));
    for (const Argument& argument : step.arguments)
      arguments.push_back(
          pass(argument, signature.parameters[arguments.size()], parameters[arguments.size()]));
    std::string start = signature.returns == Returns::nothing ? "" : wrapper(step);
    if (signature.returns == Returns::value) {
      start = fmt::format("keep_result({}, ", arguments.back());
      arguments.pop_back();
    }
    source_.calls +=
        under(step, promise,
              wrapped(start + step.function.name + '(', arguments, start.empty() ? ");" : "));"));
    source_.steps.push_back(step);
    return wrapped(std::string(step.function.name) + '(', arguments, ");");
  }

  std::string for_each_operand(std::string_view method) const {
    std::string text;
    for (const OperandRecord& operand : record_.operands)
      text += fmt::format("{}.{}();\n", operand.name, method);
    return text;
  }

  std::string under(const Step& step, Promise promise, const std::string& call) const {
    if (promise == Promise::graph)
      return "begin_capture();\n" + call + "run_what_was_captured();\n";
    if (step.behind_default_stream) return "hold_up_the_default_stream(attempt);\n" + call;
    return promise == Promise::stream_order ? for_each_operand("hold_back") + call : call;
  }

  // Declares, before the call, whatever it is the first to use.
  std::string pass(const Argument& argument, const Parameter& parameter, const std::string& name) {
    const Index value = argument.value;
    switch (argument.kind) {
      case Argument::Kind::integer:
        return fmt::format("/*{}=*/{}", name, integer_source(value, parameter));
      case Argument::Kind::number:
        return fmt::format("/*{}=*/{}", name,
                           literal(argument.number,
                                   type_source(parameter).ends_with('2') ? Type::c64 : Type::f64));
      case Argument::Kind::enumerator:
        return argument.name;
      case Argument::Kind::enumerator_address:
        return fmt::format("address_of({})", argument.name);
      case Argument::Kind::integer_address:
        return fmt::format("address_of({})", value);
      case Argument::Kind::operand_address:
        return fmt::format("address_of_pointer({})", buffers_[value]);
      case Argument::Kind::offer:
        return fmt::format("offer({}, {}, {}, /*bytes_each=*/{})", workspaces_[value],
                           argument.entry, sizes_[value], argument.entry_bytes);
      case Argument::Kind::null:
        return fmt::format("/*{}=*/nullptr", name);
      case Argument::Kind::stream:
        return std::array{"stream", "default_stream(1)", "default_stream(2)", "green_stream()"}.at(
            value);
      case Argument::Kind::operand:
        if (argument.parts > 0) return fmt::format("{}.parts({})", buffers_[value], argument.parts);
        return buffers_[value] + (argument.pointer_array ? ".pointers()" : "");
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
        return workspace(argument, parameter, name);
    }
    throw std::logic_error("unknown kind of argument");
  }

  std::string size(Index index, std::string_view name) const {
    const std::optional<Index> given = record_.calls.workspaces[index].size;
    return given ? fmt::format("/*{}=*/{}", name, *given) : sizes_[index];
  }

  std::string workspace(const Argument& argument, const Parameter& parameter,
                        const std::string& name) {
    const Index index = argument.value;
    const WorkspaceRecord& kind = record_.calls.workspaces[index];
    if (workspaces_[index].empty()) {
      workspaces_[index] = buffers_.emplace_back(names_.claim(name == "workspace" ? "work" : name));
      std::string length = size(index, "size");
      if (parameter.element_bytes > 16) length += fmt::format(" * {}", parameter.element_bytes);
      if (kind.sliced) length = fmt::format("{} * (({} + 63) / 64 * 64)", argument.parts, length);
      source_.calls += fmt::format(
          "auto {0} = workspace<{1}>(\"{0}\", {2}{3});\n", workspaces_[index],
          kind.sliced ? cpp_type(record_.type) : element_source(parameter, record_.type), length,
          kind.on_host ? ", /*on_host=*/true" : "");
    }
    return workspaces_[index] + (kind.sliced ? fmt::format(".parts({})", argument.parts) : "");
  }

  const Record& record_;
  VariableNames& names_;
  CallSource source_;
  std::map<const HandleKind*, std::string> handles_;
  std::vector<std::string> buffers_;
  std::vector<std::string> objects_;
  std::vector<std::string> sizes_;
  std::vector<std::string> workspaces_;
};

}  // namespace

CallSource call_source(const Record& record, const ReproducerOptions& options,
                       VariableNames& names) {
  return CallWriter(record, names).write(options);
}

}  // namespace cuconform
